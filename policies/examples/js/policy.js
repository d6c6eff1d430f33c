// The shapes are those of wit/types.wit, in camel case. A variant is `{tag, val}`.

/**
 * @typedef {{resourceId: number, path: string, properties: [string, string][]}} Pool
 * @typedef {number | null | "unknown"} Count
 * @typedef {object} WholePool The fields that this policy reads. `poolguard pools --format json` shows all.
 * @property {Count} max
 * @property {Count} planned
 * @property {boolean | "unknown"} autoscaled
 * @property {{max: Count, count: Count} | null} per_zone
 * @property {{max: string}} paths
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
    const rules = [
      {
        id: "pool-too-large",
        severity: "error",
        summary: "A pool may grow past the team's limit.",
        docs: "Large pools need a capacity review. The setting `max_nodes` is the limit.",
        oneOff: false,
      },
      {
        id: "pool-size-unknown",
        severity: "warning",
        summary: "The input does not tell how far a pool may grow.",
        docs: "",
        oneOff: false,
      },
    ];
    return { rules, discovers: [], inspects: [], wantsDocuments: false };
  },
};

/**
 * @param {Pool} pool
 * @returns {WholePool}
 */
const whole = (pool) => JSON.parse(Object.fromEntries(pool.properties).whole);

/** @param {Pool} pool */
function checkSize(pool) {
  const { max, planned, autoscaled, per_zone: perZone, paths } = whole(pool);
  const size = max ?? planned;
  // Where a pool counts per zone and its zones are unknown, one zone may be too large already.
  const [nodes, unit] =
    size === "unknown" && perZone ? [perZone.max ?? perZone.count, "nodes in each zone"] : [size, "nodes"];
  const subject = { tag: "resource-id", val: pool.resourceId };
  const place = { subject, key: pool.path, path: paths.max, fix: [], needsSource: false };
  if (typeof nodes === "number" && nodes > limit) {
    const message = `the pool may grow to ${nodes} ${unit}, and the limit is ${limit}`;
    return [{ ...place, rule: "pool-too-large", message }];
  }
  if (size === "unknown" || (autoscaled === true && max === null && planned !== null)) {
    return [{ ...place, rule: "pool-size-unknown", message: "the pool's largest size is not known" }];
  }
  return [];
}

export const checking = {
  /** @param {{inventory: {pools: Pool[]}}} input */
  check: (input) => input.inventory.pools.flatMap(checkSize),
};
