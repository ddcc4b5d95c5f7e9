/** Retargeting's joint map, corrected by clicking, and its extra components. */
import { call, type Json, type Outcome } from "../api";
import { button, fill, h, withSuffix } from "../dom";
import { choose, withConsent } from "../shell/dialogs";
import { coalesced } from "../signal";
import * as studio from "../studio";
import { titleOf } from "./form";
import { type Tool, toolExtras } from "./tool";

type End = "from" | "to";

interface Skeleton {
    roles: Map<string, Json>;
    joints: string[];
}

const NONE = "(none)";
const MODES = [
    { label: "rotation", detail: "It turns as the clip's joint does" },
    { label: "parent", detail: "It takes the place and the turn of the clip's joint" },
    { label: "rigid", detail: "It moves with a rigid fit to three of the clip's joints" },
];

const textsOf = (tool: Tool, option: string): string[] => (tool.form.values()[option] ?? []) as string[];

function rolesIn(outcome: Outcome): Map<string, Json> {
    const { legs = {}, ...roles } = outcome.result.joints as Record<string, Json>;
    const legRoles = Object.entries(legs as Record<string, Record<string, Json>>).flatMap(([leg, members]) =>
        Object.entries(members).map(([role, joint]): [string, Json] => [`${leg}.${role}`, joint]),
    );
    return new Map([...Object.entries(roles), ...legRoles]);
}

/** With an output, it saves the corrected map there. */
async function characterize(tool: Tool, end: End, output?: string, overwrite = false): Promise<Outcome> {
    const values = tool.form.values();
    const steps = [{ op: "characterize", role: textsOf(tool, `${end}-role`), map: values[`${end}-map`] ?? null }];
    return end === "to"
        ? call("job", { input: String(values.to), steps, output, overwrite })
        : call("ask", { state: studio.current.value?.state ?? 0, steps, output, overwrite });
}

async function jointsOf(tool: Tool, end: End): Promise<string[]> {
    if (end === "from") return (studio.applied.value?.scene.nodes ?? []).map((node) => node.label);
    const { result } = await call("job", { input: String(tool.form.values().to), steps: [{ op: "info" }] });
    return (result.nodes as { name: string }[]).map((node, index) => node.name || `#${index}`);
}

/** The selected joint comes first, so a click in the viewport and Enter will do. */
async function pickJoint(title: string, joints: string[], offersNone: boolean): Promise<string | null> {
    const selected = studio.selection.value
        .filter((label) => joints.includes(label))
        .map((label) => ({ label, detail: "selected" }));
    return (
        (
            await choose(title, [
                ...selected,
                ...(offersNone ? [{ label: NONE }] : []),
                ...joints.map((label) => ({ label })),
            ])
        )?.label ?? null
    );
}

function createMap(tool: Tool): HTMLElement {
    const skeletons: Record<End, Skeleton> = {
        from: { roles: new Map(), joints: [] },
        to: { roles: new Map(), joints: [] },
    };
    const [rows, fault] = [h("tbody"), h("p", "note error")];
    const add = (option: string, name: string, value: string): void => {
        tool.form.set(option, [
            ...textsOf(tool, option).filter((text) => !text.startsWith(`${name}=`)),
            `${name}=${value}`,
        ]);
        tool.changed();
        void load();
    };
    const cell = (end: End, role: string): HTMLElement => {
        const value = skeletons[end].roles.get(role) ?? null;
        const joints = Array.isArray(value) ? value.map(String) : value === null ? [] : [String(value)];
        const correct = async (index: number): Promise<void> => {
            const picked = await pickJoint(
                `${titleOf(role.replaceAll("_", " "))} of the ${end === "to" ? "character" : "clip"}`,
                skeletons[end].joints,
                true,
            );
            if (picked)
                add(
                    `${end}-role`,
                    role,
                    joints.toSpliced(index, 1, ...(picked === NONE ? [] : [picked])).join(",") +
                        (Array.isArray(value) ? "," : ""),
                );
        };
        const isCorrected = textsOf(tool, `${end}-role`).some((text) => text.startsWith(`${role}=`));
        const links = [...joints, ...(Array.isArray(value) || !joints.length ? ["+"] : [])].map((joint, index) =>
            Object.assign(
                button(joint, () => correct(index), "link"),
                { ariaLabel: `${end} ${role} ${joint}` },
            ),
        );
        return h("td", isCorrected ? "corrected" : "", ...links);
    };
    const load = coalesced(async () => {
        if (!details.open || !tool.isShown.value || !studio.current.value) return;
        fault.textContent = "";
        for (const end of tool.form.values().to ? (["from", "to"] as const) : (["from"] as const)) {
            try {
                skeletons[end].joints = await jointsOf(tool, end);
                skeletons[end].roles = rolesIn(await characterize(tool, end));
            } catch (error) {
                fault.textContent = studio.errorText(error);
            }
        }
        const roles = new Set([...skeletons.from.roles.keys(), ...skeletons.to.roles.keys(), "hips"]);
        fill(
            rows,
            ...[...roles].map((role) =>
                h("tr", {}, h("td", "hint", role.replaceAll("_", " ")), cell("from", role), cell("to", role)),
            ),
        );
    });
    const addComponent = async (): Promise<void> => {
        const mode = (await choose("How the joint is driven", MODES))?.label;
        const joint = mode && (await pickJoint("The character's joint", await jointsOf(tool, "to"), false));
        const sources: (string | null)[] = [];
        while (joint && !sources.includes(null) && sources.length < (mode === "rigid" ? 3 : 1))
            sources.push(await pickJoint("The clip's joint that drives it", await jointsOf(tool, "from"), false));
        if (mode && joint && !sources.includes(null)) add(mode, joint, sources.join(","));
    };
    const saveMap = (end: End): Promise<unknown> =>
        studio.attempt("Saving the map", async () => {
            const output = withSuffix(
                end === "to" ? String(tool.form.values().to) : (studio.current.value?.path ?? ""),
                ".character.json",
            );
            if (await withConsent((overwrite) => characterize(tool, end, output, overwrite)))
                studio.tell({ kind: "note", text: `Saved ${output}` });
        });
    const table = h(
        "table",
        "joint-map",
        h("thead", {}, h("tr", {}, ...["Role", "Clip", "Character"].map((title) => h("th", {}, title)))),
        rows,
    );
    const saves = h(
        "div",
        "actions",
        button("Save the clip's", () => saveMap("from")),
        button("Save the character's", () => saveMap("to")),
    );
    const details: HTMLDetailsElement = h(
        "details",
        { className: "section", ontoggle: () => void load() },
        h("summary", {}, "Joint map"),
        fault,
        h("div", "window", table),
        saves,
    );
    tool.form.element.addEventListener("change", () => void load());
    studio.applied.watch(() => void load());
    const extra = button(
        "Add an extra component…",
        () => studio.attempt("Adding a component", addComponent),
        "",
        "For a tail, an attachment or an extra limb",
    );
    return h("div", {}, details, extra);
}

toolExtras.set("retarget", createMap);
