import { showDeck } from "./deck.js";
import { listenForShortcuts } from "./keyboard.js";
import * as saved from "./saved.js";
import { openSession } from "./session.js";
import { applyTheme } from "./theme.js";
import { messageOf, spinner } from "./ui/controls.js";
import { fill } from "./ui/dom.js";
import { trackFocus } from "./ui/focus.js";
import { keepTimesCurrent } from "./ui/time.js";
import { welcome } from "./welcome.js";

applyTheme();
trackFocus();
const identity = saved.identity.get();
try {
  fill(document.body, identity ? spinner() : welcome());
  if (identity) {
    await showDeck(await openSession(identity));
    listenForShortcuts();
    keepTimesCurrent();
  }
} catch (error) {
  fill(document.body, welcome(`Signing in failed: ${messageOf(error)}`));
}
