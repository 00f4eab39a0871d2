// The stage's curves, up to the moment that it shows.
const BLUE = "#1486a6", ORANGE = "#e07b14", GREEN = "#009e73", GREY = "#8a949b";
const LIVE = ["#cc79a7", "#7b6fd0", "#999933"];

const literal = (text) => text.replace(/[&<>$%]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const epochOf = (header, frame) => header.offset + frame.step / header.steps_per_epoch;

function drawCurves(holder, { header, frames, cursor, news }) {
  const scored = (some) => some.filter((frame) => !frame.is_final);
  const shown = scored(frames.slice(0, cursor + 1)), isLatest = cursor >= frames.length - 1;
  const now = shown.length ? epochOf(header, shown.at(-1)) : 0;
  const traces = [];
  const pair = (name, points, line, more = {}) => {
    for (const [place, yaxis, digits] of [[2, "y", ".1%"], [1, "y2", ".3f"]]) {
      const known = points.filter((point) => point[place] !== undefined);
      if (!known.length) continue;
      traces.push({
        name: literal(name), legendgroup: name, showlegend: place === 2, yaxis, line,
        x: known.map((point) => point[0]), y: known.map((point) => point[place]),
        mode: known.length > 1 ? "lines" : "markers", hovertemplate: `%{y:${digits}}`, ...more,
      });
    }
  };
  const own = (loss, accuracy) => shown.map((frame) => [epochOf(header, frame), frame[loss], frame[accuracy]]);
  pair("train", own("train_loss", "train_accuracy"), { color: BLUE });
  pair("validation", own("val_loss", "val_accuracy"), { color: ORANGE });
  if (news.hasStart) pair("with the start", own("", "started_accuracy"), { color: GREEN, dash: "dash" });
  let live = 0;
  for (const { name, points, isLive, isMember } of news.others) {
    if (isMember) pair(name, points.filter(([x]) => isLatest || x <= now), { color: GREY, width: 1 }, { showlegend: false });
    else pair(name, points, isLive ? { color: LIVE[live++ % 3] } : { color: GREY, dash: "dot" });
  }

  // The axes are those of the whole run, so that they hold still while it plays.
  const all = scored(frames), beside = news.others.flatMap((other) => other.points);
  const planned = header ? header.offset + header.planned / header.steps_per_epoch : 1;
  const end = Math.max(news.kept !== null && all.length ? epochOf(header, all.at(-1)) : planned, ...beside.map(([x]) => x));
  const first = Math.min(header?.offset ?? 0, ...beside.map(([x]) => x));
  const highest = Math.max(0.1, ...all.flatMap((frame) => [frame.train_loss, frame.val_loss ?? 0]));
  const kept = isLatest && news.kept !== null && { type: "line", x0: news.kept, x1: news.kept, y0: 0, y1: 1, yref: "paper" };
  const label = { text: "kept ", textangle: 0, textposition: "middle", xanchor: "right" };
  const axis = (text) => ({ title: { text, standoff: 6 }, fixedrange: true });
  plot(holder, traces, {
    xaxis: { ...axis("Epoch"), range: [first - 0.01 * end, 1.02 * end], anchor: "y2", hoverformat: ".1f" },
    yaxis: { ...axis("Accuracy"), domain: [0.47, 1], range: [0, 1.03], tickformat: ".0%", dtick: 0.25 },
    yaxis2: { ...axis("Loss"), domain: [0, 0.39], range: [0, 1.08 * highest], nticks: 4 },
    margin: { l: 54, r: 6, t: 26, b: 38 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", itemwidth: 30, tracegroupgap: 0 },
    showlegend: true, hovermode: "x unified", hoversubplots: "axis", dragmode: false,
    shapes: kept ? [{ ...kept, label, line: { color: GREY, dash: "dot", width: 1 } }] : [],
  });
}

