// Shows the confusion matrix, with a tip over the cell under the pointer, and reports clicks.
export default function ({ data, parentElement, setTriggerValue }) {
  const [holder, tip] = parentElement.querySelectorAll(".matrix, .tip");
  if (holder.drawn !== data.svg) holder.innerHTML = holder.drawn = data.svg;
  const mark = (cell) => {
    holder.querySelector(".marked")?.classList.remove("marked");
    holder.querySelector(`[data-cell="${cell}"]`)?.classList.add("marked");
  };
  mark(data.marked);
  holder.classList.toggle("clickable", data.clickable);
  holder.onclick = ({ target: { dataset: { cell } } }) => {
    if (!cell || !data.clickable) return;
    mark(cell);
    setTriggerValue("cell", cell);
    const panel = document.querySelector(".st-key-cell");
    if (panel?.getBoundingClientRect().top > innerHeight - 100) panel.scrollIntoView({ behavior: "smooth", block: "center" });
  };
  holder.onscroll = () => {  // the rows' names stay in view
    const svg = holder.firstChild;
    const shift = (holder.scrollLeft * svg.viewBox.baseVal.width) / svg.clientWidth;
    svg.querySelector(".names").setAttribute("transform", `translate(${shift})`);
  };
  holder.onpointerover = ({ target }) => {
    tip.textContent = target.dataset.tip ?? "";
    if (!tip.textContent) return;
    const { left, top } = target.getBoundingClientRect();
    tip.style.left = `${Math.max(8, Math.min(left - tip.offsetWidth / 2, innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${top - tip.offsetHeight - 6}px`;
  };
  holder.onpointerleave = () => (tip.textContent = "");
}
