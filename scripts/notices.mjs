import { readdirSync, readFileSync } from "node:fs";

/** The licence of each package whose code is in these bundles, as those licences require. */
export function noticesFor(metafiles) {
  const inputs = metafiles.flatMap((metafile) => Object.keys(metafile.inputs));
  const folders = inputs.map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]);
  const notices = [...new Set(folders.filter(Boolean))].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const texts = readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice)/i.test(file))
      .map((file) => readFileSync(`${folder}/${file}`, "utf8"));
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return [...new Set(notices)].sort().join("\n\n----\n\n");
}
