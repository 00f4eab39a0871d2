// Streamlit overwrites the address as one types. A name that was left to stand gets an entry of its
// own in the history, so that Back returns to it.
(() => {
  if (window.namesInHistory) return;
  window.namesInHistory = true;
  let typed = -Infinity;
  const inBox = (event) => event.target.matches?.(".st-key-name input");
  addEventListener("keydown", (key) => inBox(key) && key.key === "Enter" && (typed = -Infinity), true);
  addEventListener("beforeinput", (edit) => {
    if (!inBox(edit)) return;
    const { value, selectionStart, selectionEnd } = edit.target;
    const stood = edit.timeStamp - typed > 1000 || selectionEnd - selectionStart === value.length;
    if (value && stood && new URLSearchParams(location.search).get("name") === value) {
      history.pushState({}, "", location.href);
    }
    typed = edit.timeStamp;
  }, true);

  // On leaving a page, Streamlit first adds an entry for that page with its box emptied.
  const push = history.pushState.bind(history);
  const nameIn = (url) => new URL(url).searchParams.get("name");
  let leaving = -Infinity;
  let clicked = -Infinity; // the page that is being left must not write in the next one's address
  addEventListener("click", (click) => click.target.closest("a[href]") && (leaving = clicked = click.timeStamp), true);
  history.pushState = (state, unused, address) => {
    const url = new URL(address, location);
    if (url.pathname !== location.pathname) leaving = -Infinity;
    else if (performance.now() - leaving < 5000) return;
    else if (!nameIn(url)) return history.replaceState(state, unused, address);
    push(state, unused, address);
  };

  // What ui/components/address.py wants the address to say.
  setInterval(() => {
    const url = new URL(location);
    for (const { dataset } of document.querySelectorAll(".address")) {
      for (const [name, values] of Object.entries(JSON.parse(dataset.address))) {
        if (JSON.stringify(url.searchParams.getAll(name)) === JSON.stringify(values)) continue;
        url.searchParams.delete(name);
        for (const value of values) url.searchParams.append(name, value);
      }
    }
    if (url.href !== location.href && performance.now() - clicked > 1500) history.replaceState(history.state, "", url);
  }, 200);
})();
