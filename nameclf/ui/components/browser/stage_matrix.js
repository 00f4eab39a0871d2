// The stage's confusion matrix, recoloured in place, and the rows that a frame won and lost.
const percent = (share) => (share >= 0.995 ? ">99%" : share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
const cut = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);
const say = (element, text) => element.textContent !== text && (element.textContent = text);

function shape(parent, name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [attribute, value] of Object.entries(attributes)) element.setAttribute(attribute, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function layOutMatrix(svg, header) {
  const names = (header?.shown ?? []).map((number) => cut(header.labels[number], 16));
  const side = Math.min(48, 220 / Math.max(1, names.length)), font = Math.min(13, side * 0.86);
  const left = 6 + 0.52 * font * Math.max(0, ...names.map((name) => name.length));
  svg.replaceChildren();
  svg.setAttribute("viewBox", `${-left} 0 ${left + side * names.length + 1} ${side * names.length + 1}`);
  svg.cells = names.flatMap((name, row) => {
    shape(svg, "text", { x: -4, y: (row + 0.5) * side, "font-size": font }, name);
    return names.map((_, column) => shape(svg, "rect", { x: column * side, y: row * side, width: side - 0.7, height: side - 0.7 }));
  });
  svg.laidOutFor = header;
}

function drawMatrix(panel, view) {
  const { header, frames, cursor } = view, frame = frames[cursor];
  const svg = panel.querySelector("svg"), about = panel.querySelector(".about");
  if (svg.laidOutFor !== header || !svg.cells) layOutMatrix(svg, header);
  else if (svg.frame === frame) return;
  svg.frame = frame;
  const size = header?.shown.length ?? 0, label = (place) => header.labels[header.shown[place]];
  svg.cells.forEach((cell, place) => {
    const row = Math.floor(place / size), column = place % size, count = frame?.matrix?.[place] ?? 0;
    const share = count / header.sizes[row], hue = row === column ? "20,134,166" : "224,123,20";
    cell.style.fill = count ? `rgba(${hue},${0.1 + 0.9 * share ** 0.7})` : "";
    cell.dataset.tip = `${cut(label(row), 24)}, called ${cut(label(column), 24)}: ${count} of ${header.sizes[row]}`;
  });
  const some = header && size < header.labels.length ? `the ${size} largest classes` : "each true class";
  const usual = size ? `What ${some} ${some[0] === "t" ? "are" : "is"} called` : frame ? "There are no validation rows." : "";
  const tell = () => say(about, svg.querySelector("rect:hover")?.dataset.tip ?? usual);
  svg.onpointerover = svg.onpointerleave = tell;
  tell();
  for (const [kind, title] of [["learned", "Just learned"], ["forgotten", "Just forgot"]]) {
    const element = panel.querySelector(`.${kind}`), [count, texts] = frame?.[kind] ?? [];
    say(element, texts ? `${title} ${count.toLocaleString("en")}` : "");
    say(element.nextElementSibling, texts?.join(", ") ?? "");
  }
}

