// The second half of a double click would act again, or on whatever the first half put there.
(() => {
  if (window.singleClicks) return;
  window.singleClicks = true;
  const ACTIONS = '[class*="st-key-do-"] button, [data-testid="stDownloadButton"] button';
  let last = { timeStamp: -Infinity };
  addEventListener("click", (click) => {
    const near = Math.hypot(click.clientX - last.clientX, click.clientY - last.clientY) < 8;
    if (near && (click.timeStamp - last.timeStamp < 500 || click.detail > 1)) {
      click.stopImmediatePropagation();
      click.preventDefault();
    } else {
      last = click.target.closest(ACTIONS) ? click : { timeStamp: -Infinity };
    }
  }, true);
})();
