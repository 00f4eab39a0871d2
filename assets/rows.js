// A table whose rows open on a click or on Enter. Cells are set as text, never as markup.
export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".rows");
  const content = JSON.stringify(data);
  if (holder.drawn !== content) {
    holder.drawn = content;
    holder.replaceChildren(table(data));
    holder.style.maxHeight = `${data.height}px`;
    holder.scrollTop = 0;
  }
  holder.onclick = ({ target }) => {
    const row = target.closest("tbody tr");
    if (row) setTriggerValue("row", data.index[row.sectionRowIndex]);
  };
  holder.onkeydown = (event) => {
    const row = event.target.closest("tr");
    const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
    if (!next) return;
    event.preventDefault();
    next.querySelector("button").focus();
  };
}

function table({ columns, cells, alt }) {
  const made = Object.assign(document.createElement("table"), { ariaLabel: alt });
  const add = (parent, tag, more) => parent.appendChild(Object.assign(document.createElement(tag), more));
  const head = made.createTHead().insertRow();
  for (const textContent of columns) add(head, "th", { textContent });
  const body = made.createTBody();
  for (const [number, [first, ...others]] of cells.entries()) {
    const row = add(body, "tr");
    add(add(row, "td"), "button", { textContent: first, dir: "auto", tabIndex: number ? -1 : 0 });
    for (const textContent of others) add(row, "td", { textContent });
  }
  return made;
}
