// Puts the page together, and connects it to an interpreter: the one inside it, if it has one, or
// else the one that has served it.

import { Course } from "./course.js";
import { byId, warn } from "./dom.js";
import { Drafts } from "./drafts.js";
import { Editor } from "./editor.js";
import { setUpHelp } from "./help.js";
import { Keeper } from "./keeper.js";
import { Keypad } from "./keypad.js";
import { Link } from "./link.js";
import { isNarrow, setUpPanels } from "./panels.js";
import { Prompt } from "./prompt.js";
import { connectToServer } from "./server.js";
import { openLink, setUpSharing } from "./share.js";
import { Steps } from "./steps.js";
import { Transcript } from "./transcript.js";
import { WasmTransport, compileInterpreter } from "./wasm.js";
import { Lists } from "./workspace.js";

async function startPage() {
  const isServed = document.getElementById("interpreter") === null;
  const compiled = isServed ? null : compileInterpreter();
  /** @type {{files: Record<string, string>, courses: string[]}} */
  const { files, courses } = isServed
    ? { files: {}, courses: [] }
    : JSON.parse(byId("class").textContent ?? "");

  const [link, drafts] = [new Link(), new Drafts()];
  const keeper = isServed ? undefined : new Keeper(link, drafts, files);
  const keypad = new Keypad(link);
  const prompt = new Prompt(link, keypad, drafts);
  const steps = new Steps(link);
  const transcript = new Transcript(link, prompt, keypad, (line) => steps.explain(line));
  const editor = new Editor(link, keypad, drafts);
  new Lists(link, editor, keeper);
  const course = new Course(link, prompt, courses);
  setUpHelp(link, prompt, keypad);
  setUpSharing(link, prompt, keypad, isServed);
  setUpPanels();
  if (!isNarrow()) prompt.field.area.focus();

  const details = () => ({
    columns: transcript.columns(),
    isStored: keeper?.database.isOpen,
    kept: keeper?.workspace,
  });
  if (keeper && compiled) {
    const [module] = await Promise.all([compiled, keeper.open()]);
    link.connect(new WasmTransport(link, module, keeper, details), details());
    // A server's session still has these two.
    course.resume();
    [drafts.line, drafts.definition] = [drafts.definition + drafts.line, ""];
  } else {
    drafts.load("served");
    link.connect(await connectToServer(link), details());
  }
  if (drafts.line && !prompt.field.text) prompt.field.text = drafts.line;
  if (drafts.open) editor.open(drafts.open);
  addEventListener("resize", () => link.ask("size", { columns: transcript.columns() }));
  addEventListener("hashchange", () => openLink(transcript, keeper));
  openLink(transcript, keeper);
}

startPage().catch((error) =>
  warn("start", `aplomb cannot start in this browser: ${error.message}`),
);
