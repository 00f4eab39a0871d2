// Paints the blank map. Only attributes change, so a keystroke does not rebuild it.
export default function ({ data, parentElement }) {
  const map = parentElement.querySelector("svg");
  map.setAttribute("viewBox", data.view);
  map.setAttribute("aria-label", data.alt);
  for (const country of map.children) {
    const { fill = "", stroke = "", title = "" } = data.countries[country.id] ?? {};
    if (title || country.textContent) {
      Object.assign(country.style, { fill, stroke });
      country.firstChild.textContent = title;
    }
  }
}
