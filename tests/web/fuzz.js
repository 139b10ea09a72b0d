// node fuzz.js MODULE SECONDS: feeds ooze.js random lines, and has it read back what it quoted.
/* eslint-env node */

const PIECES = [
  ...["ok", "item", "event", "error", "name=", "cone=", "__proto__=", "timer.expired", "n"],
  ...[" ", " ", "=", '"', '"', "\\", "\n", "\r", "\0", "*", "(", "$&", "é", "\u2028", "😀"],
];

let seed = 1;
const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
const text = () => Array.from({ length: random(24) }, () => PIECES[random(PIECES.length)]).join("");

class Socket {
  constructor() {
    this.readyState = Socket.OPEN;
    this.sent = [];
  }

  send(line) {
    this.sent.push(line);
  }
}
Socket.OPEN = 1;

async function round(Ooze) {
  const ooze = new Ooze("ws://unused/", false);
  const say = (data) => ooze.socket.onmessage({ data });
  const watching = ooze.watch(text(), () => undefined);
  say("ok");
  await watching;

  const words = text();
  const reply = ooze.request("text set", [], { words });
  const line = ooze.socket.sent.pop();
  say(`ok ${line.slice("text set ".length)}`);
  if (line.includes("\n") || (await reply).fields.words !== words) {
    throw new Error(`${JSON.stringify(words)} did not come back`);
  }

  const answered = ooze.request("status").catch((error) => {
    if (error.name !== "OozeError") throw error;
  });
  for (let i = 0; i < 8; i++) say(`${PIECES[random(5)]} ${text()}`);
  say("ok");
  await answered;
}

async function main() {
  global.WebSocket = Socket;
  const { Ooze } = await import(process.argv[2]);
  const end = Date.now() + 1000 * Number(process.argv[3]);
  let rounds = 0;
  for (; rounds < 5000 || Date.now() < end; rounds++) await round(Ooze);
  console.log(`rounds=${rounds}`);
}

main();
