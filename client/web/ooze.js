// Drives the ooze overlay from a web page, through ooze-web.service. docs/web.md is the manual.

/** @typedef {string | number | boolean | number[]} Value A point is [x, y]. Durations are in seconds. */
/** @typedef {Record<string, Value | undefined>} Options `ifReady` stands for `if-ready`. */
/** @typedef {Record<string, string>} Fields As the daemon wrote them: use Number() on a number. */
/** @typedef {{fields: Fields, items: Fields[]}} Reply */
/** @typedef {[name: string, operands?: Value[], options?: Options]} Request */
/** @typedef {{type: string, fields: Fields}} OozeEvent */
/** @typedef {{url?: string, reconnect?: boolean}} ConnectOptions */

const DEFAULT_URL = "ws://127.0.0.1:8642/";
const RETRY_MS = 500;
const FIELD = /([^ =]+)=(?:"((?:[^"\\]|\\.)*)"|([^ ]*))/gs;

/** A refusal. `code` is the daemon's, such as `not-ready` or `denied`, or else `disconnected`. */
export class OozeError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.name = "OozeError";
    this.code = code;
  }
}

/** @param {Value} value */
function quote(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  // A duration has no exponent, and nothing is finer than a nanosecond.
  const text = typeof value === "number" ? value.toFixed(9).replace(/\.?0+$/, "") : String(value);
  return `"${text.replace(/["\\]/g, "\\$&").replace(/\n/g, "\\n")}"`;
}

/**
 * Every value is quoted, so that no text can be read as another option or another request.
 * @param {Request} request
 */
function compose([name, operands = [], options = {}]) {
  if (!/^[a-z]+( [a-z]+)?$/.test(name) || name === "begin" || name === "commit") {
    throw new OozeError("invalid", `'${name}' is not a request's name, such as 'timer start'`);
  }
  if (name === "snapshot" || name === "image set") {
    throw new OozeError("invalid", `'${name}' moves bytes, which a page cannot`);
  }
  const words = [name, ...operands.map(quote)];
  for (const [key, value] of Object.entries(options)) {
    if (!/^[a-z][a-z-]*$/i.test(key)) throw new OozeError("invalid", `'${key}' is not an option`);
    const spelled = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    if (value !== undefined) words.push(`${spelled}=${quote(value)}`);
  }
  return words.join(" ");
}

/** @param {string} line */
function parseFields(line) {
  /** @type {Fields} */
  const fields = {};
  for (const [, key, quoted, bare] of line.matchAll(FIELD)) {
    fields[key] =
      quoted === undefined ? bare : quoted.replace(/\\(.)/gs, (_, c) => (c === "n" ? "\n" : c));
  }
  return fields;
}

/**
 * @param {string} pattern
 * @param {string} name
 */
function matches(pattern, name) {
  const parts = pattern.split("*").map((part) => part.replace(/[^\w]/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}$`).test(name);
}

/**
 * A connection. It sends the events `connected` and `disconnected`. After a restart of the daemon
 * it renews its watches and holds by itself; what the page drew, the page draws again.
 */
export class Ooze extends EventTarget {
  /**
   * Use connect().
   * @param {string} url
   * @param {boolean} reconnect
   */
  constructor(url, reconnect) {
    super();
    this.connected = false;
    /** @private */
    this.url = url;
    /** @private */
    this.reconnect = reconnect;
    /** @private @type {{resolve: (reply: Reply) => void, reject: (error: Error) => void, items: Fields[]}[]} */
    this.awaited = [];
    /** @private @type {Set<{pattern: string, handler: (event: OozeEvent) => void}>} */
    this.watches = new Set();
    /** @private @type {Set<{pattern: string}>} */
    this.holds = new Set();
    /** @private */
    this.socket = this.open();
  }

  /** @private */
  open() {
    const socket = new WebSocket(this.url);
    socket.onopen = () => this.greet();
    socket.onmessage = (message) => this.receive(message.data);
    socket.onclose = () => this.lose();
    return socket;
  }

  /**
   * The socket opens even while the daemon is away, so only an answer shows that it is there.
   * @private
   */
  async greet() {
    try {
      await this.exchange("space list");
    } catch (error) {
      return;
    }
    this.connected = true;
    const ignore = () => undefined;
    for (const { pattern } of this.watches) this.request("watch", [pattern]).catch(ignore);
    this.dispatchEvent(new Event("connected"));
    // After the page's own requests, which may start the timer that is held.
    for (const { pattern } of this.holds) this.request("timer hold", [pattern]).catch(ignore);
  }

  /** @private */
  lose() {
    const wasConnected = this.connected;
    this.connected = false;
    for (const { reject } of this.awaited.splice(0)) {
      reject(new OozeError("disconnected", "the connection to the daemon was lost"));
    }
    if (wasConnected || !this.reconnect) this.dispatchEvent(new Event("disconnected"));
    setTimeout(() => {
      if (this.reconnect) this.socket = this.open();
    }, RETRY_MS);
  }

  /**
   * @private
   * @param {string} line
   */
  receive(line) {
    const [kind, second, ...rest] = line.split(" ");
    if (kind === "event") {
      const fields = parseFields(rest.join(" "));
      for (const { pattern, handler } of [...this.watches]) {
        if (!matches(pattern, fields.name || fields.cone || "")) continue;
        queueMicrotask(() => handler({ type: second, fields }));
      }
      return;
    }
    const reply = kind === "item" ? this.awaited[0] : this.awaited.shift();
    if (!reply) return;
    if (kind === "error") reply.reject(new OozeError(second, rest.join(" ")));
    else if (kind === "item") reply.items.push(parseFields(line));
    else reply.resolve({ fields: parseFields(line), items: reply.items });
  }

  /**
   * @private
   * @param {string} line
   * @returns {Promise<Reply>}
   */
  exchange(line) {
    return new Promise((resolve, reject) => {
      if (this.socket.readyState !== WebSocket.OPEN) {
        throw new OozeError("disconnected", `there is no connection to ${this.url}`);
      }
      this.awaited.push({ resolve, reject, items: [] });
      this.socket.send(line);
    });
  }

  /**
   * Makes any request of ooze-protocol(7): `request("cone set", ["guard"], {fov: 70})`.
   * @param {string} name
   * @param {Value[]} [operands]
   * @param {Options} [options]
   * @returns {Promise<Reply>}
   */
  async request(name, operands, options) {
    return this.exchange(compose([name, operands, options]));
  }

  /**
   * Makes the requests in one frame, all or none. Each result is `ok` or `not-ready`.
   * @param {Request[]} requests
   * @returns {Promise<string[]>}
   */
  async batch(requests) {
    const lines = ["begin", ...requests.map(compose), "commit"];
    const replies = await Promise.all(lines.map((line) => this.exchange(line)));
    return replies[replies.length - 1].items.map((item) => item.result);
  }

  /**
   * Calls the handler for the events of matching timers and cones, until the result is called.
   * @param {string} pattern
   * @param {(event: OozeEvent) => void} handler
   * @returns {Promise<() => void>}
   */
  async watch(pattern, handler) {
    const watch = { pattern, handler };
    await this.request("watch", [pattern]);
    this.watches.add(watch);
    return () => void this.watches.delete(watch);
  }

  /**
   * Stops matching timers until the result is called, or the page goes.
   * @param {string} pattern
   * @returns {Promise<() => Promise<void>>}
   */
  async hold(pattern) {
    const hold = { pattern };
    await this.request("timer hold", [pattern]);
    this.holds.add(hold);
    return async () => {
      if (this.holds.delete(hold) && this.connected) await this.request("timer release", [pattern]);
    };
  }

  /**
   * @param {string} name
   * @param {number | string} duration Seconds, or a text such as "1m30s".
   * @param {Options} [options]
   */
  async timerStart(name, duration, options) {
    await this.request("timer start", [name, duration], options);
  }

  /**
   * @param {string} name
   * @returns {Promise<Fields>}
   */
  async timerGet(name) {
    return (await this.request("timer get", [name])).fields;
  }

  /**
   * @param {string} name
   * @param {string} words
   * @param {Options} [options]
   */
  async textSet(name, words, options) {
    await this.request("text set", [name], { ...options, text: words });
  }

  /** Counts as input, for the idle timers. */
  async activity() {
    await this.request("activity");
  }

  /** Ends the connection, and with it the page's holds and whatever it made `owned`. */
  close() {
    this.reconnect = false;
    this.socket.close();
  }
}

/**
 * Resolves once the daemon has answered. It keeps trying, since a kiosk's page may start before
 * the daemon does; with `reconnect: false` it is rejected at the first failure.
 * @param {ConnectOptions} [options]
 * @returns {Promise<Ooze>}
 */
export function connect(options = {}) {
  const { url = DEFAULT_URL, reconnect = true } = options;
  return new Promise((resolve, reject) => {
    const ooze = new Ooze(url, reconnect);
    // A page cannot learn why a WebSocket failed, so name each cause.
    const advice =
      "is ooze-web.service running, and does it list this page's origin? Chromium also blocks a " +
      "page from another machine, unless its policy LocalNetworkAccessAllowedForUrls lists it.";
    ooze.addEventListener("connected", () => resolve(ooze), { once: true });
    ooze.addEventListener(
      "disconnected",
      () => reject(new OozeError("disconnected", `cannot reach ${url}: ${advice}`)),
      { once: true },
    );
  });
}
