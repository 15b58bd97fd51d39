// The energy of the last seconds. The browser draws it, since matplotlib would be too slow.

import { element } from "../../_viewer/js/controls.js";

const CHART_SECONDS = 10;
const CHART_PERIOD = 100; // ms between two drawings while the world runs
const CHART_MARGINS = { left: 58, right: 10, top: 20, bottom: 18 }; // CSS pixels
const CURVES = [
  { name: "potential", colour: "#0072B2", dashes: [6, 3], of: (row) => row.potential },
  { name: "kinetic", colour: "#E69F00", dashes: [], of: (row) => row.kinetic },
  { name: "total", colour: "#22272E", dashes: [], of: (row) => row.kinetic + row.potential },
];
const compact = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const PREFIXES = { "-1": "m", 0: "", 1: "k", 2: "M", 3: "G" };

function joules(value) {
  const thousands = value ? Math.floor(Math.log10(Math.abs(value)) / 3) : 0;
  if (!(thousands in PREFIXES)) return `${value.toExponential(0)} J`;
  return `${compact.format(value / 1000 ** thousands)} ${PREFIXES[thousands]}J`;
}

/** Round numbers, of which the first and the last enclose the range. */
function ticksFor(low, high) {
  const rough = (high - low || 1) / 3;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(low / step + 0.02); // A little below a tick needs no further one.
  const count = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length: count }, (_, i) => (first + i) * step);
}

export class EnergyChart {
  constructor() {
    this.canvas = element("canvas", { className: "figures-chart" });
    this.canvas.setAttribute("role", "img");
  }

  /** `history` has three numbers for each frame: the time, and the kinetic and potential energy. */
  draw(history, moment) {
    this.latest = [history, moment];
    this.timer ??= setTimeout(() => {
      this.timer = null;
      this.paint(...this.latest);
    }, CHART_PERIOD);
  }

  paint(history, moment) {
    const rows = Array.from({ length: history.length / 3 }, (_, i) => {
      const [time, kinetic, potential] = history.subarray(3 * i, 3 * i + 3);
      return { time, kinetic, potential };
    });
    const values = CURVES.flatMap((curve) => rows.map(curve.of)).filter(Number.isFinite);
    const ticks = ticksFor(Math.min(0, ...values), Math.max(0, ...values));
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const { left, right, top, bottom } = CHART_MARGINS;
    const start = rows[0].time;
    const x = (time) => left + ((time - start) / CHART_SECONDS) * (width - left - right);
    const y = (value) =>
      top + ((ticks.at(-1) - value) / (ticks.at(-1) - ticks[0])) * (height - top - bottom);

    const context = this.clearedContext(width, height);
    const line = (points, colour, lineWidth, dashes = []) => {
      Object.assign(context, { strokeStyle: colour, lineWidth }).setLineDash(dashes);
      context.beginPath();
      for (const point of points) context.lineTo(...point);
      context.stroke();
    };
    const text = (words, at, textAlign) =>
      Object.assign(context, { textAlign }).fillText(words, ...at);
    const level = (from, to, at) => [from, to].map((end) => [end, at]);

    for (const tick of ticks) {
      line(level(left, width - right, y(tick)), "#E4E7EB", 1);
      text(joules(tick), [left - 6, y(tick)], "right");
    }
    for (let time = 2 * Math.ceil(start / 2); time < start + 0.98 * CHART_SECONDS; time += 2) {
      text(`${time} s`, [x(time), height - bottom / 2], "center");
    }
    const shown = x(rows[moment].time);
    line([top, height - bottom].map((end) => [shown, end]), "#7A828C", 1);
    CURVES.forEach(({ name, colour, dashes, of }, i) => {
      line(rows.map((row) => [x(row.time), y(of(row))]), colour, 1.8, dashes);
      const at = left + (i * Math.min(width - left, 480)) / CURVES.length;
      const words = width > 480 ? `${name} ${joules(of(rows[moment]))}` : name;
      line(level(at, at + 15, top / 2), colour, 1.8, dashes);
      text(words, [at + 20, top / 2], "left");
    });
  }

  clearedContext(width, height) {
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    const context = this.canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    const font = "12px system-ui, sans-serif";
    return Object.assign(context, { font, fillStyle: "#22272E", textBaseline: "middle" });
  }
}
