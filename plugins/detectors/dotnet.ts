import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";
import { quoted } from "./support/words.ts";

export const dotnet: Detector = declare({
  name: "dotnet",
  files: ["*.{slnx,sln}", "*.{cs,fs}proj", "{src,source,Src,Source}/*.{slnx,sln}"],
  rules({ matches }, manifest) {
    // With several files to choose from, or none in the root, dotnet must be told which.
    const alone = !manifest.includes("/") && matches.filter((file) => !file.includes("/")).length === 1;
    const target = alone ? "" : ` ${quoted(manifest)}`;
    const says = manifest.endsWith("proj")
      ? /Test\.Sdk|xunit|nunit|mstest/i
      : /(Test|Spec|\.test)[\w.]{0,40}\.[cf]sproj/;
    return [
      { command: `dotnet test${target}`, kind: "test", confidence: 0.7, says },
      { command: `dotnet build${target}`, kind: "build", confidence: 0.5 },
    ];
  },
});
