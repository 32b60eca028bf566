// The contest, as data.go wrote it.

const contest = JSON.parse(document.getElementById("data").textContent);

async function unpack(packed) {
  if (!packed) return new Uint8Array();
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate-raw"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

const unpackText = async (packed) => new TextDecoder().decode(await unpack(packed));
const unpackJSON = async (packed) => JSON.parse(await unpackText(packed));

// A mouse's score also counts its exploring, so it is not set against the optimal trip.
const hasOptimum = !contest.opaque && contest.style.Scene !== "mouse";

const bestName = (maze) => (maze.proven ? "optimal" : "best known");

// A result is a figure, which may be negative, or else the index of a verdict as a string.
const isVerdict = (result) => typeof result === "string";

// outcome sums up an entry's run on a maze, with a sign so that colour is never alone.
function outcome(entry, maze) {
  const length = contest.entries[entry].results[maze];
  if (isVerdict(length)) {
    const verdict = contest.verdicts[length];
    const blameless = verdict === "pending" || verdict === "judge_error";
    return { kind: blameless ? "waiting" : "failed", sign: blameless ? "…" : "✗", text: words(verdict), remark: "" };
  }
  const best = contest.mazes[maze].figure;
  const text = whole(length);
  if (!hasOptimum) return { kind: "solved", sign: "✓", text, remark: "" };
  if (length < best) return { kind: "best", sign: "★", text, remark: `−${whole(best - length)}` };
  if (length === best) return { kind: "best", sign: "★", text, remark: "" };
  const remark = length < 2 * best ? `+${whole(length - best)}` : `${rounded(length / best)}×`;
  return { kind: "solved", sign: "✓", text, remark };
}
