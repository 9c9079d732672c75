/** @import { App } from "./app.js" */
import { openAccountMenu } from "./account-menu.js";
import { renewLinksWith } from "./api/links.js";
import { discoverColumn } from "./columns/discover.js";
import { forYouColumn } from "./columns/for-you.js";
import { homeColumn } from "./columns/home.js";
import { firstColumns, keepColumns } from "./columns/kept.js";
import { notificationsColumn } from "./columns/notifications.js";
import { reportsColumn } from "./columns/reports.js";
import { askForSearch } from "./columns/search.js";
import { showShortcuts } from "./keyboard.js";
import { meter } from "./local/meter.js";
import { local } from "./local/stack.js";
import { followTheAddress } from "./sheets/router.js";
import { toggleTheme } from "./theme.js";
import { idsInView } from "./tweets.js";
import { avatar } from "./ui/account.js";
import { openComposer } from "./ui/composer.js";
import { button, iconButton, toast } from "./ui/controls.js";
import { fill, h, reveal } from "./ui/dom.js";
import { place } from "./ui/text.js";

const RECHECK_EVERY_MS = 60_000;

/** @param {App} app */
export async function showDeck(app) {
  renewLinksWith(app.api);
  const demo = app.isLocal ? await local.demo() : undefined;
  const kept = await firstColumns(app, demo);
  // The meter goes first, to see what the first pages cost.
  const footer = app.isLocal && meter(app.api);
  const unread = h("span", "badge");
  const home = homeColumn(app);
  const forYou = forYouColumn(app);
  const notifications = notificationsColumn(app, (count) => fill(unread, count > 0 && String(count)));
  const discover = discoverColumn(app);
  const reports = app.isModerator && reportsColumn(app);
  const columns = h("main", "columns", home, forYou, notifications, reports, discover);
  const addColumn = keepColumns(app, columns, kept);

  const bell = iconButton("notifications", "Go to notifications", () => reveal(notifications));
  bell.append(unread);
  const account = button(avatar(app.me), () => openAccountMenu(app), "quiet");
  account.ariaLabel = "Account";
  app.addEventListener("profile", () => fill(account, avatar(app.me)));
  const rail = h(
    "nav",
    "rail",
    h("img", { className: "logo", src: "logo.svg", alt: "Flockline" }),
    Object.assign(
      iconButton("compose", "New tweet", () => openComposer(app)),
      { className: "primary compose" },
    ),
    iconButton("home", "Go home", () => reveal(home)),
    iconButton("ranked", "Go to For you", () => reveal(forYou)),
    bell,
    reports && iconButton("report", "Go to reports", () => reveal(reports)),
    iconButton("discover", "Go to Discover", () => reveal(discover)),
    iconButton("search", "New search", () => askForSearch(app, addColumn)),
    iconButton("people", "Find people", () => location.assign(place.people(""))),
    iconButton("list", "Lists", () => location.assign(place.lists)),
    iconButton("community", "Communities", () => location.assign(place.communities)),
    iconButton("bookmark", "Bookmarks", () => location.assign(place.bookmarks)),
    h("span", "grow"),
    iconButton("keyboard", "Keyboard shortcuts", showShortcuts),
    iconButton("theme", "Light or dark", toggleTheme),
    account,
  );
  fill(document.body, h("div", "deck", rail, connectionBanner(app), columns, footer));
  followTheAddress(app, addColumn);
  app.live.addEventListener("reconnected", () => app.tweets.recheck().catch(toast));
  // A failure shows in the connection's banner, and the next turn tries again.
  setInterval(() => document.hidden || app.tweets.recheck(idsInView()).catch(() => {}), RECHECK_EVERY_MS);
}

/** @param {App} app */
function connectionBanner({ live }) {
  const banner = h("div", { className: "banner row", role: "status" });
  live.addEventListener("change", () => {
    if (live.hasSocket("refused")) {
      fill(
        banner,
        "This sign-in is no longer valid.",
        button("Sign in again", () => location.reload()),
      );
    } else {
      fill(
        banner,
        live.hasSocket("lost") && "The connection is lost. The columns will catch up when it is back.",
      );
    }
  });
  return banner;
}
