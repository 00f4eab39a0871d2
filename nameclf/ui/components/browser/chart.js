// A Plotly chart that follows its figure without being rebuilt.
export default function ({ data, parentElement }) {
  const holder = parentElement.querySelector("[role=img]");
  holder.ariaLabel = data.alt;
  plot(holder, data.data, data.layout);
}
