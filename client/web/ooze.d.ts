/**
 * Resolves once the daemon has answered. It keeps trying, since a kiosk's page may start before
 * the daemon does; with `reconnect: false` it is rejected at the first failure.
 * @param {ConnectOptions} [options]
 * @returns {Promise<Ooze>}
 */
export function connect(options?: ConnectOptions | undefined): Promise<Ooze>;
/** A refusal. `code` is the daemon's, such as `not-ready` or `denied`, or else `disconnected`. */
export class OozeError extends Error {
    /**
     * @param {string} code
     * @param {string} message
     */
    constructor(code: string, message: string);
    code: string;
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
    constructor(url: string, reconnect: boolean);
    connected: boolean;
    /** @private */
    private url;
    /** @private */
    private reconnect;
    /** @private @type {{resolve: (reply: Reply) => void, reject: (error: Error) => void, items: Fields[]}[]} */
    private awaited;
    /** @private @type {Set<{pattern: string, handler: (event: OozeEvent) => void}>} */
    private watches;
    /** @private @type {Set<{pattern: string}>} */
    private holds;
    /** @private */
    private socket;
    /** @private */
    private open;
    /**
     * The socket opens even while the daemon is away, so only an answer shows that it is there.
     * @private
     */
    private greet;
    /** @private */
    private lose;
    /**
     * @private
     * @param {string} line
     */
    private receive;
    /**
     * @private
     * @param {string} line
     * @returns {Promise<Reply>}
     */
    private exchange;
    /**
     * Makes any request of ooze-protocol(7): `request("cone set", ["guard"], {fov: 70})`.
     * @param {string} name
     * @param {Value[]} [operands]
     * @param {Options} [options]
     * @returns {Promise<Reply>}
     */
    request(name: string, operands?: Value[] | undefined, options?: Options | undefined): Promise<Reply>;
    /**
     * Makes the requests in one frame, all or none. Each result is `ok` or `not-ready`.
     * @param {Request[]} requests
     * @returns {Promise<string[]>}
     */
    batch(requests: Request[]): Promise<string[]>;
    /**
     * Calls the handler for the events of matching timers and cones, until the result is called.
     * @param {string} pattern
     * @param {(event: OozeEvent) => void} handler
     * @returns {Promise<() => void>}
     */
    watch(pattern: string, handler: (event: OozeEvent) => void): Promise<() => void>;
    /**
     * Stops matching timers until the result is called, or the page goes.
     * @param {string} pattern
     * @returns {Promise<() => Promise<void>>}
     */
    hold(pattern: string): Promise<() => Promise<void>>;
    /**
     * @param {string} name
     * @param {number | string} duration Seconds, or a text such as "1m30s".
     * @param {Options} [options]
     */
    timerStart(name: string, duration: number | string, options?: Options | undefined): Promise<void>;
    /**
     * @param {string} name
     * @returns {Promise<Fields>}
     */
    timerGet(name: string): Promise<Fields>;
    /**
     * @param {string} name
     * @param {string} words
     * @param {Options} [options]
     */
    textSet(name: string, words: string, options?: Options | undefined): Promise<void>;
    /** Counts as input, for the idle timers. */
    activity(): Promise<void>;
    /** Ends the connection, and with it the page's holds and whatever it made `owned`. */
    close(): void;
}
/**
 * A point is [x, y]. Durations are in seconds.
 */
export type Value = string | number | boolean | number[];
/**
 * `ifReady` stands for `if-ready`.
 */
export type Options = Record<string, Value | undefined>;
/**
 * As the daemon wrote them: use Number() on a number.
 */
export type Fields = Record<string, string>;
export type Reply = {
    fields: Fields;
    items: Fields[];
};
export type Request = [name: string, operands?: Value[], options?: Options];
export type OozeEvent = {
    type: string;
    fields: Fields;
};
export type ConnectOptions = {
    url?: string;
    reconnect?: boolean;
};
