// The shapes of the JSON that packages page and replay write, which document the fields.
type Chart = import("uplot");

interface Key {
  name: string;
  colour: number;
}
interface Axis {
  name: string;
  kind: "share" | "count" | "time" | "memory";
  unit: string;
  isLogarithmic: boolean;
}
interface Plot {
  xAxis: Axis;
  yAxis: Axis;
  x: number[];
  lines: (Key & { y: number[] })[];
  mark: [number, number] | null;
  limit: number | null;
  ceiling: number | null;
  isStepped: boolean;
  showsPoints: boolean;
}

interface Sliders {
  unit: string;
  makespan: number;
  baseline: number;
  sampling: number;
  sliders: (Key & { planned: number; alone?: number[] })[];
  rest?: number[];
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
  waitsInCalls: boolean;
  panels: Panel[];
  types: Key[];
  names: string[];
  bins: number;
}
interface Panel {
  title: string;
  makespan: number;
  isSummary: boolean;
  rows: string[];
  ends: number[];
  spans?: Spans;
  waits?: Waits;
  bins?: string;
  leading?: string;
  reasons?: { waiter: number; cause: number; origin: number; row: number }[];
}
interface Spans {
  row: number[];
  start: number[];
  duration: number[];
  type: number[];
  task: number[];
  critical: number[];
}
interface Waits {
  row: number[];
  start: number[];
  duration: number[];
  waiter: number[];
  cause: number[];
  origin: number[];
  sender: number[];
  delay: number[];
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
/** What a panel holds. */
interface Content {
  draw(frame: Frame): void;
  /** They come in the order of time. */
  itemsOf(row: number): Item[];
}
/** What the cursor can be on: a span, a wait or a slice. Only a span has a name, and only what waits has a cause. */
interface Item {
  start: number;
  end: number;
  name?: string;
  describe(): string[];
  /** It returns nothing where the cause is on no row. */
  findCause?(): { row: number; item: Item } | undefined;
}
