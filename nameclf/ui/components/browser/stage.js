// Plays a run's film. Frames arrive from the page and then by polling; a cursor follows them at a
// pace that people can keep up with, so a live run and a replay are the same thing.
const FRAME = { live: 160, replay: 260, slow: 800 }; // milliseconds
const LONGEST_REPLAY = 40; // frames' worth of time
const QUICK_RUN = 3000; // milliseconds
const POLL = { first: 40, quick: 100, own: 250, follower: 600 };
const played = (window.playedRuns ??= new Set());

const isAlive = (view) => view.news.alive.includes(view.news.id);
const last = (view) => view.frames.length - 1;

function receive(view, news) {
  news.lines.forEach((line, place) => {
    if (news.start + place) view.frames[news.start + place - 1] = line;
    else view.header ??= line;
  });
  if (news.at >= view.news.at) view.news = news;
  if (!isAlive(view) && view.wantsPause) view.playing = view.wantsPause = false;
  const keepsUp = view.playing && (!view.isPaced || view.news.isPaused);
  if (keepsUp || view.cursor < 0) view.cursor = view.isPaced && !keepsUp ? Math.min(0, last(view)) : last(view);
}

function status({ news, playing, cursor, frames }) {
  const name = news.label.replace(/^(the|your) /, (word) => word[0].toUpperCase() + word.slice(1));
  if (news.alive.includes(news.id) || cursor >= frames.length - 1) return name;
  return `Replay of ${news.label}${playing ? "" : ", paused"}.${news.took ? ` It really took ${news.took}.` : ""}`;
}

function moment({ header, frames, cursor, news }) {
  const frame = frames[cursor];
  if (!frame) return "";
  const right = frame.val_accuracy === undefined ? "" : `: ${(100 * frame.val_accuracy).toFixed(1)}% right in validation`;
  if (frame.is_final) return news.finally + right;
  const whose = news.member ? `Its first member, the ${news.member}, at step` : news.hasStart ? "Its own network at step" : "Step";
  return `${whose} ${frame.step.toLocaleString("en")}, epoch ${+epochOf(header, frame).toFixed(1)}${right}`;
}

function draw(root, view) {
  const $ = (selector) => root.querySelector(selector), { news, given } = view;
  const steers = isAlive(view) && given.maySteer, atEnd = view.cursor >= last(view);
  const isHeld = !view.playing || (steers && (view.wantsPause || news.isPaused));
  say($(".play span"), !isAlive(view) && atEnd ? "Replay" : isHeld ? (steers ? "Resume" : "Play") : "Pause");
  $(".step").disabled = atEnd && !steers;
  $(".stop").hidden = !steers;
  Object.assign($("progress"), { hidden: !isAlive(view), value: news.fraction });
  Object.assign($("[type=range]"), { max: Math.max(0, last(view)), value: view.cursor });
  // Sliding bars would slow a quick run on the same machine, and its frames are too close for them.
  root.classList.toggle("hurried", isAlive(view) && performance.now() - view.since < QUICK_RUN);
  say($(".status"), status(view));
  say($(".moment"), ($("[type=range]").ariaValueText = moment(view)));
  drawCurves($(".curves"), view);
  drawMatrix($(".confusion"), view);
  drawNames($(".names"), view, (text) => view.ask({ do: "forget", text }));
}

function wire(root, view) {
  const $ = (selector) => root.querySelector(selector), id = view.news.id;
  const steers = () => isAlive(view) && view.given.maySteer;
  const until = (steps) => view.ask({ do: "until", run: id, steps });
  const then = (change) => (event) => (change(event), draw(root, view));
  $(".play").onclick = then(({ detail }) => {
    if (detail > 1) return;
    const isHeld = !view.playing || (steers() && (view.wantsPause || view.news.isPaused));
    if (!isAlive(view) && view.cursor >= last(view)) Object.assign(view, { cursor: 0, playing: true, isPaced: true });
    else if (steers()) Object.assign(view, { playing: true, wantsPause: !isHeld }), until(isHeld ? null : 0);
    else Object.assign(view, { playing: isHeld, isPaced: true });
  });
  $(".step").onclick = then(() => {
    if (steers() && (view.playing || view.cursor >= last(view))) {
      Object.assign(view, { playing: true, wantsPause: true });
      until((view.target = Math.max(view.target ?? 0, view.news.steps) + 1));
    } else Object.assign(view, { playing: false, cursor: Math.min(last(view), view.cursor + 1) });
  });
  $(".stop").onclick = () => ((view.wantsPause = view.isPaced = false), view.ask({ do: "stop", run: id }));
  $("[type=range]").oninput = then(({ target }) => {
    view.cursor = +target.value;
    view.playing = isAlive(view) && view.cursor >= last(view);
  });
  const box = $("[type=text]"), prompt = `Watch a ${view.given.noun}`;
  Object.assign(box, { placeholder: prompt, ariaLabel: prompt, maxLength: view.given.longest });
  $("form").onsubmit = (event) => {
    event.preventDefault();
    if (box.value.trim()) view.ask({ do: "watch", text: box.value });
    box.value = "";
  };
}

function play(root, view) {
  if (root.view !== view || !root.isConnected) return;
  if (view.playing && view.cursor < last(view)) view.cursor++, draw(root, view);
  const each = isAlive(view) ? FRAME.live : view.given.isSlow ? FRAME.slow : FRAME.replay;
  setTimeout(() => play(root, view), each * Math.min(1, LONGEST_REPLAY / view.frames.length));
}

async function poll(root, view) {
  view.isPolling = true;
  while (root.view === view && root.isConnected && view.given.alive.length) {
    const age = performance.now() - view.since, isWaiting = view.news.names.some((name) => !name.answers.length);
    const own = age > QUICK_RUN ? POLL.own : view.frames.length ? POLL.quick : POLL.first;
    const usual = view.given.maySteer ? own : POLL.follower, isPrompt = isWaiting && performance.now() - view.asked < QUICK_RUN;
    await new Promise((wake) => setTimeout((view.wake = wake), isPrompt ? POLL.quick : usual));
    const start = view.header ? view.frames.length + 1 : 0;
    const news = await fetch(`${view.given.url}&start=${start}`, { signal: AbortSignal.timeout(10000) })
      .then((response) => response.json())
      .catch(() => null);
    if (!news || root.view !== view) continue;
    const unchanged = JSON.stringify({ ...news, at: 0, start: 0 }) === JSON.stringify({ ...view.news, at: 0, start: 0 });
    receive(view, news);
    if (!unchanged) draw(root, view);
    if (news.alive.length < view.given.alive.length && !(performance.now() - view.redrawn < 2000)) {
      view.redrawn = performance.now();
      view.ask({ do: "redraw" });
    }
  }
  view.isPolling = false;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".stage"), isNew = root.view?.news.id !== data.id;
  if (isNew) {
    const isPaced = Boolean(data.fromStart) && !played.has(data.id);
    played.add(data.id);
    root.view = { news: data, frames: [], cursor: -1, playing: true, isPaced, since: performance.now() };
  }
  const view = Object.assign(root.view, { given: data, ask: (act) => setTriggerValue("act", act) });
  receive(view, data);
  wire(root, view);
  draw(root, view);
  if (isNew) setTimeout(() => play(root, view), 2 * FRAME.replay); // step 0 is worth a look
  view.asked = performance.now();
  if (view.isPolling) view.wake();
  else poll(root, view);
}
