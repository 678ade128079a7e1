// The fighters of a system that has no stat lines, such as a swarm's or mecha. The server says which boxes each has.

import { askOnce } from "./api.js";
import { button, capital, el, field, options } from "./dom.js";
import { draft } from "./draft.js";
import { openSheet, sheetForm } from "./sheet.js";

export function tableList(role, { boxes, tables }, changed) {
  /** The change is kept only if the server can read it, so a fault is shown in the sheet where it was made. */
  async function keep(next) {
    const line_up = { ...draft.line_up, tables: { ...draft.line_up.tables, [role]: next } };
    await askOnce("line-up", line_up).catch(({ details, message }) => {
      if (!details.problems || details.problems[role]) throw new Error(details.problems?.[role] ?? message);
    });
    draft.line_up = line_up;
    changed();
  }
  function edit(index) {
    const [nodes, read] = tableBoxes(boxes, tables[index] ?? {});
    const save = () => keep([...tables.slice(0, index), read(), ...tables.slice(index + 1)]);
    openSheet(tables[index]?.name ?? "Another", sheetForm(save, nodes, el("button.main", {}, "Apply")));
  }
  const canGo = role === "allies" || tables.length > 1;
  const row = (table, index) =>
    el(
      `li.${role === "grapplers" ? role : "target"}`,
      {},
      el("p.heading", {}, el("b.name", {}, table.count ? `${table.count} × ${table.name}` : table.name)),
      el(
        "div",
        {},
        button("Edit", () => edit(index), { "aria-label": `Edit ${table.name}` }),
        canGo &&
          button("✕", () => keep(tables.filter((each) => each !== table)), { "aria-label": `Take ${table.name} out` }),
      ),
      el("p.note", {}, inShort(boxes, table)),
    );
  return [el("ul.echoes", {}, tables.map(row)), role !== "target" && button("Add another", () => edit(tables.length))];
}

/** What differs from the defaults. */
function inShort(boxes, table) {
  function words({ key, words, kind, default: usual }) {
    const value = table[key];
    if (["name", "count"].includes(key) || value == null || value === usual) return null;
    return kind === "list"
      ? value.map(({ name }) => name).join(", ")
      : ["tick", "table"].includes(kind)
        ? words
        : `${words}: ${value}`;
  }
  return boxes.map(words).filter(Boolean).map(capital).join(" · ");
}

/** Each of these gives its elements, and a function that reads them. What is left empty reads as undefined. */
function tableBoxes(boxes, table) {
  const made = boxes.map((box) => [box.key, ...BOXES[box.kind](box, table[box.key] ?? box.default)]);
  const read = () => Object.fromEntries(made.map(([key, , readOne]) => [key, readOne()]));
  return [
    el(
      "div.pair.boxes",
      {},
      made.map(([, node]) => node),
    ),
    read,
  ];
}

const BOXES = {
  text({ words }, value) {
    const box = el("input", { value, maxlength: 80, autocomplete: "off" });
    return [field(words, box), () => box.value || undefined];
  },
  number({ words }, value) {
    const box = el("input", { value, type: "number", step: 1, autocomplete: "off" });
    return [field(words, box), () => (box.value ? Number(box.value) : undefined)];
  },
  tick({ words }, value) {
    const box = el("input", { type: "checkbox", checked: value });
    return [el("label.tick", {}, box, words), () => box.checked];
  },
  choice({ words, values }, value) {
    const box = el("select", {}, options(values, value));
    return [field(words, box), () => box.value];
  },
  table({ words, boxes }, value) {
    const [[tick, has], [nodes, read]] = [BOXES.tick({ words }, Boolean(value)), tableBoxes(boxes, value ?? {})];
    return [el("fieldset.optional", {}, tick, nodes), () => (has() ? read() : undefined)];
  },
  list({ words, boxes }, values) {
    const readers = new Set();
    function entry(value) {
      const [nodes, read] = tableBoxes(boxes, value);
      const node = el(
        "div.entry",
        {},
        nodes,
        button("Remove", () => readers.delete(read) && node.remove()),
      );
      readers.add(read);
      return node;
    }
    const add = button(`Add to ${words.toLowerCase()}`, () => add.before(entry({})));
    const node = el("fieldset", {}, el("legend", {}, el("h3", {}, words)), (values ?? []).map(entry), add);
    return [node, () => [...readers].map((read) => read())];
  },
};
