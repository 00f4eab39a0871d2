// An SVG picture of our own making, which st.html would strip.
export default function ({ data, parentElement }) {
  const holder = parentElement.querySelector(".picture");
  if (holder.drawn !== data.svg) holder.innerHTML = holder.drawn = data.svg;
}
