// Giving a tasklet a title of the user's.

import * as vscode from "vscode";
import { type Feature, taskletCommand } from "./feature.ts";

export const retitle: Feature = (services) =>
  taskletCommand(services, "tracelet.retitle", async ({ root: dir, id }) => {
    const { core, panel } = services;
    const read = async () => (await core.read("story", { dir, id })).tasklet;
    const { title: value } = await read();
    const title = await vscode.window.showInputBox({
      title: "Retitle Tasklet",
      prompt: "Sync shares the title. Leave it empty to bring back the derived one.",
      value,
    });
    if (title === undefined || title === value) return;
    await core.write("retitle", { dir, id, title });
    panel.retitle(await read());
    void vscode.commands.executeCommand("tracelet.refreshTasklets");
  });
