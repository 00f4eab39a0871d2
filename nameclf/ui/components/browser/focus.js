// A visitor with a keyboard can type a name at once. On a phone that would cover the page with keys.
(() => {
  if (window.nameFocused || !matchMedia("(pointer: fine)").matches) return;
  window.nameFocused = true;
  const watcher = new MutationObserver(look);
  function look() {
    const box = document.querySelector(".st-key-name input");
    if (!box) return;
    watcher.disconnect();
    if (document.activeElement === document.body) box.focus();
  }
  watcher.observe(document.body, { childList: true, subtree: true });
  look();
})();
