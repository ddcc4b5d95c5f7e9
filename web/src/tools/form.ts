/** A form made from an operation's options. It gives only the values that differ from their defaults. */
import type { Json, Option, Values } from "../api";
import { button, h } from "../dom";
import { choose } from "../shell/dialogs";
import * as studio from "../studio";

export interface Form {
    element: HTMLElement;
    values: () => Values;
    /** It does not count as a change. */
    set: (name: string, value: Json) => void;
    /** The labels of the required options that are empty. */
    missing: () => string[];
}

export function titleOf(name: string): string {
    return name[0].toUpperCase() + name.slice(1).replaceAll("-", " ");
}

type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

const isList = (option: Option): boolean => option.type === "texts" || option.type === "files";
const asText = (value: Json | undefined): string => (value === null || value === undefined ? "" : String(value));

function fieldFor(option: Option): Field {
    const placeholder = asText(option.default) || (option.unit ?? "");
    if (option.type === "flag") return h("input", { type: "checkbox" });
    if (option.choices)
        return h(
            "select",
            {},
            option.default === null && h("option", { value: "" }, option.required ? "" : "(as usual)"),
            ...option.choices.map((choice) => h("option", {}, choice)),
        );
    if (isList(option)) return h("textarea", { rows: 1, placeholder, spellcheck: false, wrap: "off" });
    if (option.type !== "int" && option.type !== "number") return h("input", { placeholder, spellcheck: false });
    return h("input", {
        type: "number",
        placeholder,
        step: option.type === "int" ? "1" : "any",
        min: asText(option.least),
        max: asText(option.most),
    });
}

function write(option: Option, field: Field, value: Json | undefined): void {
    if (option.type === "flag") (field as HTMLInputElement).checked = !!(value ?? option.default);
    else if (option.choices) field.value = asText(value ?? option.default);
    else field.value = Array.isArray(value) ? value.join(isList(option) ? "\n" : ",") : asText(value);
}

function read(option: Option, field: Field): Json | undefined {
    if (option.type === "flag")
        return (field as HTMLInputElement).checked === !!option.default ? undefined : !option.default;
    const text = field.value.trim();
    if (!text || (option.choices && text === option.default)) return undefined;
    return isList(option)
        ? text
              .split("\n")
              .map((line) => line.trim())
              .filter(Boolean)
        : text;
}

export async function pickFile(title: string): Promise<string | null> {
    const rigs = (studio.project.value?.rigs ?? []).map((rig) => ({
        label: rig.path,
        detail: `${rig.group}: ${rig.name}`,
    }));
    const folders = new Set(
        studio.files.value.flatMap((path) => (path.includes("/") ? [path.slice(0, path.lastIndexOf("/"))] : [])),
    );
    const others = [
        ...studio.files.value.map((label) => ({ label })),
        ...[...folders].map((label) => ({ label, detail: "folder" })),
    ];
    return (
        (await choose(title, [...rigs, ...others.filter((other) => !rigs.some((rig) => rig.label === other.label))]))
            ?.label ?? null
    );
}

function playedRange(): string | null {
    const clip = studio.shown.value;
    return clip && (studio.range.value ?? [clip.start, clip.end]).join("..");
}

/** A button's label and tip, and what it puts into the field. */
function helperFor(option: Option): [string, string, () => Promise<Json> | Json] | null {
    const takes = (): { label: string }[] =>
        (studio.applied.value?.scene.takes ?? []).map((take) => ({ label: take.name }));
    if (option.type === "file" || option.type === "files")
        return ["…", "Choose a file", () => pickFile(titleOf(option.name))];
    if (option.type === "time" && /^(at|to)$/.test(option.name))
        return ["◂", "Use the current frame", () => String(studio.frame.value)];
    if (option.type === "range" || option.unit === "RANGE") return ["◂", "Use the time slider's range", playedRange];
    if (option.name === "take")
        return ["…", "Choose a take", async () => (await choose("Take", takes()))?.label ?? null];
    if (!/^(JOINT|NODE|CONTROLS)$/.test(option.unit ?? "") && !/^(nodes?|joints?|controls?|chain)$/.test(option.name))
        return null;
    return [
        "◂",
        "Use the selection",
        () => (isList(option) ? studio.selection.value : (studio.selection.value.at(-1) ?? null)),
    ];
}

export function createForm(options: Option[], initial: Values, onChange: () => void): Form {
    const fields = new Map(options.map((option) => [option, fieldFor(option)]));
    const rows = [...fields].map(([option, field]) => {
        write(option, field, initial[option.name]);
        field.name = option.name;
        field.ariaLabel = titleOf(option.name);
        field.oninput = onChange;
        const helper = helperFor(option);
        const help = async (): Promise<void> => {
            const value = await helper?.[2]();
            if (value === null || value === undefined) return;
            write(
                option,
                field,
                isList(option) && typeof value === "string"
                    ? [...((read(option, field) ?? []) as string[]), value]
                    : value,
            );
            field.dispatchEvent(new Event("input", { bubbles: true }));
            field.dispatchEvent(new Event("change", { bubbles: true }));
        };
        const isNumber = option.type === "number" || option.type === "int" || option.type === "numbers";
        return h(
            "label",
            {
                className: `field ${option.required ? "required" : ""}`,
                title: option.help + (isList(option) ? " One on each line." : ""),
            },
            h("span", {}, titleOf(option.name)),
            field,
            isNumber && option.default !== null && option.unit && h("i", {}, option.unit),
            helper && button(helper[0], help, "icon", helper[1]),
        );
    });
    const given = (): [string, Json][] =>
        [...fields].flatMap(([option, field]) =>
            read(option, field) === undefined ? [] : [[option.name, read(option, field)!] as [string, Json]],
        );
    return {
        element: h("div", "form", ...rows),
        values: () => Object.fromEntries(given()),
        set: (name, value) => fields.forEach((field, option) => option.name === name && write(option, field, value)),
        missing: () =>
            [...fields]
                .filter(([option, field]) => option.required && read(option, field) === undefined)
                .map(([option]) => titleOf(option.name)),
    };
}
