// The shapes of the JSON that packages page and replay write, which document the fields.
type Chart = import("uplot");

interface Key {
  name: string;
  colour: number;
}
interface Axis {
  name: string;
  kind: "share" | "count" | "time";
  unit: string;
}
interface Plot {
  xAxis: Axis;
  yAxis: Axis;
  x: number[];
  lines: (Key & { y: number[] })[];
  mark: [number, number] | null;
  limit: number | null;
}

interface Sliders {
  unit: string;
  makespan: number;
  baseline: number;
  step: number;
  sliders: (Key & { planned: number; alone?: number[] })[];
  model?: Model;
  ends?: { model: Model; ends: number[][][][] };
  paths?: number[][];
  atPlan: number;
}
interface Model {
  work: { end: number[]; slider: number[]; time: number[] };
  edges?: Edges;
  queues?: Queues;
}
interface Edges {
  end: number[];
  from: number[];
  delay?: number[];
}
interface Queues {
  stocks: number[];
  demands: Demand[];
  tolerance: number;
  unexplained: number;
  demand: number[];
  rank?: number[];
  tie?: number[];
  preferred?: number[];
  nest?: Nest;
  standInUntil?: number[];
  polling?: { late?: boolean; alternates?: boolean }[];
  launchDelay?: number[];
  unheld?: number[];
  end: number[];
  to: number[];
  delay?: number[];
  task: number[];
  stretch: number;
  trials?: number;
  disturbance?: number;
  luck?: number;
}
interface Nest {
  teams: { stock: number; isShared: boolean; workers: number; bestRank: number }[];
  teamsOfQueue: (number[] | null)[];
  team: number[];
  task: number[];
  isFirst: boolean[];
  pause: number[];
  race: number[];
  thiefsOdds: number;
  parent: number[];
  entry: number[];
  exit: number[];
}
interface Demand {
  queue: number;
  takes: [stock: number, amount: number][];
  gives: [stock: number, amount: number][];
  holds?: [stock: number, amount: number][];
}

interface Timeline {
  unit: string;
  length: number;
  gap: string;
  keys: Key[];
  namesTasks: boolean;
  panels: Panel[];
  types: Key[];
  tasks: string[];
  bins: number;
}
interface Panel {
  title: string;
  makespan: number;
  isSummary: boolean;
  rows: string[];
  ends: number[];
  spans?: Spans;
  bins?: string;
}
interface Spans {
  row: number[];
  start: number[];
  duration: number[];
  type: number[];
  task: number[];
  critical: number[];
}

/** Where a panel is drawn, in the canvas's pixels. Times are shares of the timeline's length. */
interface Frame {
  context: CanvasRenderingContext2D;
  from: number;
  to: number;
  left: number;
  top: number;
  width: number;
  rowHeight: number;
  barHeight: number;
  x(time: number): number;
}
/** What a panel holds. Without lines from describe, nothing runs there. */
interface Content {
  draw(frame: Frame): void;
  describe(row: number, time: number): string[];
}
