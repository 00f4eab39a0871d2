// A table whose rows open on a click or on Enter. Cells are set as text, never as markup.
const AT_ONCE = 30;
const add = (parent, tag, more) => parent.appendChild(Object.assign(document.createElement(tag), more));

export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".rows");
  const content = JSON.stringify(data);
  if (holder.drawn !== content) {
    holder.drawn = content;
    holder.replaceChildren();
    holder.style.maxHeight = `${data.height}px`;
    const table = add(holder, "table", { ariaLabel: data.alt });
    const head = table.createTHead().insertRow();
    for (const textContent of data.columns) add(head, "th", { textContent });
    extend(table.createTBody(), data.cells);
    holder.scrollTop = 0;
  }
  holder.onscroll = () => {
    if (holder.scrollTop + 2 * holder.clientHeight > holder.scrollHeight) extend(holder.querySelector("tbody"), data.cells);
  };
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

function extend(body, cells) {
  for (const [first, ...others] of cells.slice(body.rows.length, body.rows.length + AT_ONCE)) {
    const row = add(body, "tr");
    add(add(row, "td"), "button", { textContent: first, dir: "auto", tabIndex: row.sectionRowIndex ? -1 : 0 });
    for (const textContent of others) add(row, "td", { textContent });
  }
}
