// What an aspect's passages are about.

import { get } from "../api.js";
import { app, open, queued } from "../app.js";
import { blank, citation, counted, fill, h, nameOf, number, point } from "../dom.js";
import { untaught } from "./untaught.js";

const element = h(".themes");
const members = h("section.members");
let all = [];
let themePlace = 0;
let memberPlace = 0;

const pointAtMember = (wanted) =>
  (memberPlace = point([...members.querySelectorAll(".card")], wanted));
const read = (member) => member && open(member.id, member);

const sharing = ({ sharedBy }) =>
  sharedBy > 1 && `this wording is in ${number(sharedBy)} documents`;

function pointAtTheme(wanted, member = 0) {
  themePlace = point([...element.querySelectorAll(".theme")], wanted);
  const theme = all[themePlace];
  if (!theme) return;
  const card = (one) =>
    h(
      ".card",
      { onclick: queued(() => read(one)) },
      h("p.quote", { dir: "auto" }, one.text),
      h("small", [nameOf(one), citation(one), sharing(one)].filter(Boolean).join(" · ")),
    );
  const part =
    theme.passages > theme.members.length ? `The ${theme.members.length} most typical of ` : "";
  const size = `${part}${counted(theme.passages, "passage")} in ${counted(theme.documents, "document")}`;
  fill(members, h("h1", theme.name), h("p.note", size), theme.members.map(card));
  members.scrollTop = 0;
  pointAtMember(member);
}

export const themes = {
  label: "Themes",
  key: "h",
  element,
  commands: [
    {
      keys: ["k", "j"],
      label: "Previous or next theme",
      run: (at) => pointAtTheme(themePlace + (at ? 1 : -1)),
      moves: true,
    },
    {
      keys: ["↑", "↓"],
      label: "Previous or next passage",
      run: (at) => pointAtMember(memberPlace + (at ? 1 : -1)),
      moves: true,
    },
    {
      keys: ["Enter"],
      label: "Open the document there",
      run: () => read(all[themePlace]?.members[memberPlace]),
    },
  ],
  load: () => get("themes", { aspect: app.aspect }),

  show({ themes, cues }) {
    all = themes;
    const largest = Math.max(...all.map((theme) => theme.documents));
    const row = (theme, at) =>
      h(
        ".theme",
        { onclick: () => pointAtTheme(at), "--share": theme.documents / largest },
        h("header", h("b", theme.name), h("span", number(theme.documents))),
        h("i"),
      );
    const words = cues.length > 0 && [
      h("h3", `Words that speak for ${app.aspect}`),
      h(
        ".cues",
        cues.map((word) => h("mark.like", word)),
      ),
    ];
    const found = [
      h("aside", h("h3", "Themes, with their documents"), all.map(row), words),
      members,
    ];
    const none = blank("There are no passages to group");
    fill(
      element,
      untaught("Its passages are then grouped by what they are about.") ??
        (all.length ? found : none),
    );
    pointAtTheme(themePlace, memberPlace);
  },
};
