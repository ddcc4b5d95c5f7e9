/** Typed fields, each bound to one member of a level's file. An empty one leaves the member out. */
import type { Json } from "../api";
import { h } from "../dom";
import { edit, valueAt } from "./level";

export interface FieldDef {
    label: string;
    file: string;
    keys: string[];
    type: "int" | "float" | "bool" | "string" | "node" | "vector" | "list";
    /** What holds while it is left out; null if it must be given. */
    usual: Json;
    min?: number | null;
    max?: number | null;
    choices?: string[];
}

export interface Field {
    element: HTMLElement;
    /** Shows the member's value, but leaves text that is being typed. */
    refresh: () => void;
}

type Control = HTMLInputElement | HTMLSelectElement;

const asText = (value: Json | undefined): string =>
    typeof value === "object" && value ? JSON.stringify(value) : String(value ?? "");

function controlsFor(def: FieldDef): Control[] {
    const number = (usual: Json, ariaLabel: string): Control =>
        h("input", {
            type: "number",
            ariaLabel,
            placeholder: asText(usual),
            step: def.type === "int" ? "1" : "any",
            min: asText(def.min),
            max: asText(def.max),
        });
    const ariaLabel = def.label;
    if (def.type === "vector") return [..."XYZ"].map((axis) => number(def.usual, `${def.label} ${axis}`));
    if (def.type === "int" || def.type === "float") return [number(def.usual, ariaLabel)];
    if (def.type === "bool") return [h("input", { type: "checkbox", ariaLabel })];
    if (!def.choices) return [h("input", { ariaLabel, placeholder: asText(def.usual), spellcheck: false })];
    const options = [...new Set(def.type === "list" ? def.choices : ["", ...def.choices])];
    return [
        h(
            "select",
            { ariaLabel, multiple: def.type === "list", size: def.type === "list" ? Math.min(options.length, 6) : 0 },
            ...options.map((value) => h("option", { value }, value)),
        ),
    ];
}

function read(def: FieldDef, controls: Control[]): Json {
    const [first] = controls;
    if (def.type === "bool")
        return (first as HTMLInputElement).checked === def.usual ? null : (first as HTMLInputElement).checked;
    if (def.type === "list" && first instanceof HTMLSelectElement)
        return [...first.selectedOptions].map((each) => each.value);
    if (controls.every((control) => control.value === "")) return null;
    if (def.type === "vector") return controls.map((control) => Number(control.value || def.usual));
    if (def.type === "list")
        return first.value
            .split(",")
            .map((word) => word.trim())
            .filter(Boolean);
    return def.type === "int" || def.type === "float" ? Number(first.value) : first.value;
}

function write(def: FieldDef, control: Control, index: number, value: Json): void {
    const list = Array.isArray(value) ? value : [];
    if (def.type === "bool") (control as HTMLInputElement).checked = !!(value ?? def.usual);
    else if (def.type === "vector") control.value = asText(list[index]);
    else if (def.type !== "list") control.value = asText(value);
    else if (control instanceof HTMLInputElement) control.value = list.join(", ");
    else for (const option of control.options) option.selected = list.includes(option.value);
}

export function createField(def: FieldDef): Field {
    const controls = controlsFor(def);
    let typedIn: Control | null = null;
    for (const control of controls) {
        control.oninput = () => (typedIn = control);
        control.onblur = () => (typedIn = null);
        control.onchange = () => {
            typedIn = null;
            if (!control.validity.badInput) void edit({ file: def.file, keys: def.keys, value: read(def, controls) });
        };
    }
    return {
        element: h("div", `field ${def.usual === null ? "required" : ""}`, h("span", {}, def.label), ...controls),
        refresh: () =>
            controls.forEach(
                (control, index) => control !== typedIn && write(def, control, index, valueAt(def.file, def.keys)),
            ),
    };
}
