// The shapes are those of wit/types.wit, in camel case. A variant is `{tag, val}`.

/**
 * @typedef {{tag: "known", val: number} | {tag: "unset" | "unknown"}} Count
 * @typedef {{resourceId: number, path: string, paths: {max: string}, after?: {count: Count, max: Count}}} Pool
 */

let limit = 50;

export const setup = {
  name: () => "team-policy",

  /** @param {string} json */
  init(json) {
    const { max_nodes: maxNodes = limit, ...unknown } = JSON.parse(json);
    if (!Number.isInteger(maxNodes) || Object.keys(unknown).length > 0) {
      // A thrown string is the error of a WIT `result`.
      throw "the only setting is `max_nodes`, a whole number";
    }
    limit = maxNodes;
    const rule = {
      id: "pool-too-large",
      severity: "error",
      summary: "A pool may grow past the team's limit.",
      docs: "Large pools need a capacity review. The setting `max_nodes` is the limit.",
      oneOff: false,
    };
    return { rules: [rule], discovers: [], inspects: [], wantsDocuments: false };
  },
};

/** @param {Pool} pool */
function tooLarge({ resourceId, path, paths, after }) {
  if (!after) return [];
  const size = after.max.tag === "unset" ? after.count : after.max;
  const finding = {
    rule: "pool-too-large",
    subject: { tag: "resource-id", val: resourceId },
    key: path,
    path: paths.max,
    fix: [],
    needsSource: false,
  };
  if (size.tag !== "known") {
    return [{ ...finding, severity: "note", message: "the pool's size is not known yet" }];
  }
  const message = `the pool may grow to ${size.val} nodes, and the limit is ${limit}`;
  return size.val > limit ? [{ ...finding, message }] : [];
}

export const checking = {
  /** @param {{inventory: {pools: Pool[]}}} input */
  check: (input) => input.inventory.pools.flatMap(tooLarge),
};
