// The watched names. Each class keeps its piece of a name's bar, which slides as the ranking changes.
function namesAt({ header, frames, cursor, news }) {
  const frame = frames[cursor], isLatest = cursor >= frames.length - 1, isDone = news.kept !== null;
  const added = news.names.map((name) => {
    const then = name.answers.findLast(([step]) => isLatest || step <= frame.step);
    const late = isDone ? "Not watched at this point" : "Waiting for its answer";
    return { ...name, answer: isDone && isLatest ? name.final : (then?.[1] ?? late) };
  });
  const chosen = (header?.names ?? []).map(([text, label], place) => (
    { text, asked: text, label: header.labels[label], answer: frame?.answers?.[place] ?? "" }
  ));
  return [...added, ...chosen];
}

function nameRow() {
  const row = document.createElement("div");
  row.role = "listitem";
  row.innerHTML = '<div><b dir="auto"></b><small></small><button type="button">×</button></div><div class="ranking"><span class="why"></span></div>';
  row.pieces = new Map();
  return row;
}

function drawRanking(row, answer, header, letters) {
  const bar = row.querySelector(".ranking"), guesses = Array.isArray(answer) && header ? answer : [];
  say(bar.firstChild, typeof answer === "string" ? answer.replace(/^./, (first) => first.toUpperCase()) : "");
  let left = 0;
  for (const [number, piece] of row.pieces) {
    if (!guesses.some(([each]) => each === number)) piece.remove(), row.pieces.delete(number);
  }
  const title = ([number, share]) => `${header.labels[number]} ${percent(share)}`;
  // The leader is named even when its piece is too narrow for that. The others then duck under its name.
  const isCrowded = guesses.length && title(guesses[0]).length > guesses[0][1] * letters;
  guesses.forEach(([number, share], place) => {
    if (!row.pieces.has(number)) row.pieces.set(number, bar.appendChild(document.createElement("span")));
    const piece = row.pieces.get(number), told = title([number, share]);
    Object.assign(piece.style, { left: `${100 * left}%`, width: `${100 * share}%`, background: `${header.colours[number]}77` });
    piece.className = place ? (isCrowded ? "low" : "") : "leader";
    piece.title = told;
    say(piece, !place || (share > 0.2 && !isCrowded) ? told : "");
    left += share;
  });
}

function drawNames(list, view, forget) {
  const before = list.rows ?? new Map();
  if (!list.rows) {
    const measure = () => (list.letters = list.clientWidth / (0.5 * parseFloat(getComputedStyle(list).fontSize)));
    measure();
    new ResizeObserver(measure).observe(list);
  }
  list.rows = new Map();
  namesAt(view).forEach((name, place) => {
    const key = `${name.isOwn} ${name.label} ${name.text}`;
    if (list.rows.has(key)) return;
    const row = before.get(key) ?? nameRow(), [text, note, remove] = row.firstChild.children;
    list.rows.set(key, row);
    if (list.children[place] !== row) list.insertBefore(row, list.children[place] ?? null);
    const best = Array.isArray(name.answer) && view.header?.labels[name.answer[0][0]];
    const verdict = name.label && best ? (best === name.label ? " ✓" : " ✗") : "";
    say(text, (text.title = name.text));
    say(note, name.label ? `is ${name.label}${verdict}` : name.asked === name.text ? "" : `as ${name.asked}`);
    note.className = verdict ? (best === name.label ? "right" : "wrong") : "";
    Object.assign(remove, { hidden: !name.isOwn, ariaLabel: `Stop watching ${name.text}`, onclick: () => forget(name.text) });
    drawRanking(row, name.answer, view.header, list.letters);
  });
  for (const [key, row] of before) if (!list.rows.has(key)) row.remove();
}

