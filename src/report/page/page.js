"use strict";
// Draws and labels the minutes that cronlint computed. A minute is counted from the start of the week.

const COLUMNS = 336; // The width of a drawing. In the week, each column is half an hour.
const MARK = 0.8; // The width of one start, in columns.
const DAY = 24 * 60;
const FIRST_MINUTE = Number(document.body.dataset.firstMinute);
const MINUTES = Number(document.body.dataset.minutes);

const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const dateOf = (minute) => new Date((FIRST_MINUTE + minute) * 60_000);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

const unpacked = new Map();
/** Each word is "first,step,count". Jobs with the same minutes share one array. */
function unpack(words) {
  if (!unpacked.has(words)) {
    const series = words.split(" ").filter(Boolean).map((word) => word.split(",").map(Number));
    unpacked.set(words, series.flatMap(([first, step, length]) => Array.from({ length }, (_, at) => first + at * step)));
  }
  return unpacked.get(words);
}

const jobs = all(".job").map((row) => ({
  row,
  minutes: unpack(row.dataset.starts),
  text: all("b, small, .tag, .words, dd:not(.runs)", row).map((part) => part.textContent).join(" ").toLowerCase(),
}));

let clock; // Formats dates in the display zone.
let days; // The week, cut at that zone's midnights.
let view; // The part of the week that is drawn.
let load; // For each minute, how many of the matching jobs start.
let picked = null; // Only the jobs that start in this minute are listed.

function clockIn(timeZone) {
  const format = new Intl.DateTimeFormat("en-US", {
    timeZone, hourCycle: "h23", weekday: "short", year: "numeric", month: "short", day: "numeric",
    hour: "2-digit", minute: "2-digit", second: "2-digit",
  });
  const parts = (date) => Object.fromEntries(format.formatToParts(date).map((part) => [part.type, part.value]));
  const thisYear = parts(dateOf(0)).year;
  return (date) => {
    const { weekday, year, month, day, hour, minute, second } = parts(date);
    const time = `${hour}:${minute}${second === "00" ? "" : `:${second}`}`;
    const full = `${weekday} ${day} ${month}`;
    return { day: full, brief: `${weekday} ${day}`, year, time, text: `${full}${year === thisYear ? "" : ` ${year}`} ${time}` };
  };
}

/** Cuts a span wherever `label` changes. Every zone's hours begin on a quarter of an hour. */
function cut({ from, to }, label) {
  const pieces = [];
  for (let minute = from; minute < to; minute += 15 - ((((FIRST_MINUTE + minute) % 15) + 15) % 15)) {
    const text = label(clock(dateOf(minute)));
    if (text !== pieces.at(-1)?.text) pieces.push({ from: minute, text });
  }
  return pieces.map((piece, at) => ({ ...piece, to: pieces[at + 1]?.from ?? to }));
}

const columnOf = (minute) => ((minute - view.from) / (view.to - view.from)) * COLUMNS;
const percent = (minute) => (columnOf(minute) / COLUMNS) * 100;
const isInView = (minute) => view.from <= minute && minute < view.to;

function draw(track, height, outline) {
  track.querySelector("svg").setAttribute("viewBox", `0 0 ${COLUMNS} ${height}`);
  track.querySelector("path").setAttribute("d", outline);
}

/** Marks that would touch become one bar, which is slimmer so that busy jobs do not drown the rest. */
function marks(minutes) {
  const bars = [];
  for (const left of minutes.filter(isInView).map(columnOf)) {
    if (left <= bars.at(-1)?.right + 0.4) Object.assign(bars.at(-1), { right: left + MARK, inset: 0.28 });
    else bars.push({ left, right: left + MARK, inset: 0 });
  }
  return bars.map(({ left, right, inset }) => `M${left} ${inset}H${right}V${1 - inset}H${left}z`).join("");
}

function busiestBetween(from, to) {
  let busiest = from;
  for (let minute = from; minute < to; minute++) if (load[minute] > load[busiest]) busiest = minute;
  return busiest;
}

function drawAxis() {
  const threeHours = ({ time }) => `${String(Math.floor(parseInt(time, 10) / 3) * 3).padStart(2, "0")}:00`;
  const pieces = view.text ? cut(view, threeHours) : cut(view, (it) => it.brief);
  const longest = Math.max(...pieces.map(({ from, to }) => to - from));
  byId("axis").replaceChildren(...pieces.filter(({ from, to }) => to - from > longest * 0.6).map(({ from, to, text }) => {
    const label = element("span", text);
    Object.assign(label.style, { left: `${percent(from)}%`, width: `${percent(to) - percent(from)}%` });
    return label;
  }));
  const lines = pieces.map(({ from, to }) =>
    `var(--line) ${percent(from)}% calc(${percent(from)}% + 1px), transparent 0 ${percent(to)}%`);
  document.body.style.setProperty("--grid", `linear-gradient(90deg, ${lines.join()})`);
}

function drawTracks() {
  const outlines = new Map([...unpacked.values()].map((minutes) => [minutes, marks(minutes)]));
  for (const { row, minutes } of jobs) {
    const track = row.querySelector(".track");
    if (!track) continue;
    draw(track, 1, outlines.get(minutes));
    if (outlines.get(minutes)) delete track.dataset.note;
    else track.dataset.note = view.text ? "not on this day" : "not this week";
  }
}

function drawLoad() {
  const peak = Math.max(1, load[busiestBetween(view.from, view.to)]);
  // A bar shows the busiest minute that it covers, so a pile-up is never averaged away.
  const step = view.text ? 5 : 30;
  let outline = "";
  for (let from = view.from; from < view.to; from += step) {
    const minute = busiestBetween(from, Math.min(from + step, view.to));
    if (load[minute]) outline += `M${columnOf(minute)} ${peak}v${-load[minute]}h${MARK}V${peak}z`;
  }
  draw(byId("plot"), peak, outline);
  byId("peak").textContent = outline ? peak : "";
}

function listBusiest() {
  const crowded = [...load.keys()].filter((minute) => isInView(minute) && load[minute] > 1);
  // One entry for a time of day, or a nightly pile-up would fill the list.
  const byTime = Map.groupBy(crowded.sort((a, b) => load[b] - load[a]), (minute) => minute % DAY);
  const buttons = [...byTime.values()].slice(0, 4).map(([first, ...rest]) => {
    const loads = [...new Set([load[rest.at(-1)], load[rest[0]]])].join(" to ");
    const others = rest.length ? `, and ${loads} on ${counted(rest.length, "other day")}` : "";
    const button = element("button", clock(dateOf(first)).text + others);
    button.prepend(element("b", counted(load[first], "job")));
    button.dataset.minute = first;
    button.onclick = () => pick(first);
    return button;
  });
  byId("busiest").replaceChildren(...(buttons.length ? buttons : ["No two jobs start in the same minute."]));
}

function showRows() {
  for (const job of jobs) job.row.hidden = !job.matches || (picked !== null && !job.minutes.includes(picked));
  for (const section of all("section")) {
    const number = all(".job:not([hidden])", section).length;
    section.hidden = number === 0;
    section.querySelector(".number").textContent = number;
  }
  for (const button of all("#busiest button")) button.ariaPressed = Number(button.dataset.minute) === picked;
  const shown = jobs.filter((job) => !job.row.hidden).length;
  const when = picked === null ? "" : ` start on ${clock(dateOf(picked)).text}`;
  byId("shown").textContent = (shown < jobs.length ? `${shown} of ` : "") + counted(jobs.length, "job") + when;
  byId("empty").hidden = shown > 0;
}

/** A second click lets go. */
function pick(minute) {
  picked = minute !== picked && load[minute] ? minute : null;
  showRows();
}

function applyFilter() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  load = new Uint32Array(MINUTES + 1);
  for (const job of jobs) {
    job.matches = words.every((word) => job.text.includes(word));
    if (job.matches) for (const minute of job.minutes) load[minute]++;
  }
  picked = null;
  drawLoad();
  listBusiest();
  showRows();
}

function applyRange() {
  view = days[byId("range").selectedIndex - 1] ?? { from: 0, to: MINUTES + 1 };
  drawAxis();
  drawTracks();
  applyFilter();
}

function applyZone() {
  clock = clockIn(byId("zone").value);
  days = cut({ from: 0, to: MINUTES + 1 }, (it) => it.day);
  byId("range").replaceChildren(new Option("Whole week"), ...days.map((day) => new Option(day.text)));
  const start = clock(dateOf(0));
  byId("period").textContent = `· the week from ${start.day} ${start.year}, ${start.time}`;
  for (const time of all("time")) {
    const date = new Date(time.dateTime);
    if (!Number.isNaN(date.getTime())) time.textContent = clock(date).text;
  }
  // A description is in its job's own zone, which needs saying only where that is not the one shown.
  for (const zone of all(".label i")) zone.hidden = zone.textContent === byId("zone").value;
  applyRange();
}

function offerZones() {
  const browserKnows = (zone) => {
    try {
      return Boolean(clockIn(zone));
    } catch {
      return false;
    }
  };
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const near = new Set([document.body.dataset.zone, "UTC", own, ...jobs.map((job) => job.row.dataset.zone)]);
  const others = Object.assign(element("optgroup"), { label: "Other zones" });
  others.append(...Intl.supportedValuesOf("timeZone").filter((zone) => !near.has(zone)).map((zone) => new Option(zone)));
  byId("zone").append(...[...near].filter(browserKnows).map((zone) => new Option(zone)), others);
}

/** The busiest minute within a few pixels of the pointer. */
function minuteAt(event) {
  const { left, width } = byId("plot").getBoundingClientRect();
  const at = (x) => Math.min(view.to - 1, view.from + Math.max(0, Math.round(((x - left) / width) * (view.to - view.from))));
  return busiestBetween(at(event.clientX - 4), at(event.clientX + 3) + 1);
}

byId("plot").onpointermove = (event) => {
  const minute = minuteAt(event);
  byId("readout").textContent = `${clock(dateOf(minute)).text}: ${counted(load[minute], "job")}`;
};
byId("plot").onpointerleave = () => (byId("readout").textContent = "");
byId("plot").onclick = (event) => pick(minuteAt(event));
byId("filter").oninput = applyFilter;
byId("range").onchange = applyRange;
byId("zone").onchange = applyZone;
offerZones();
applyZone();
