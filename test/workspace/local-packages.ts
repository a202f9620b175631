// Lets the real package managers work without a network.

export const OFFLINE = {
  npm_config_offline: "true",
  YARN_ENABLE_NETWORK: "0",
  YARN_ENABLE_TELEMETRY: "0",
  PIP_NO_INDEX: "1",
  UV_OFFLINE: "1",
  CARGO_NET_OFFLINE: "true",
  GOPROXY: "off",
  COMPOSER_DISABLE_NETWORK: "1",
  COMPOSER_ALLOW_SUPERUSER: "1",
};

/** backend.py writes the packages, and is the build tool of the project itself. */
export const BACKEND = `import os, sys, zipfile

def wheel(folder, name, files, requires=(), version="1.0"):
    info, file = f"{name}-{version}.dist-info", f"{name}-{version}-py3-none-any.whl"
    files[f"{info}/METADATA"] = f"Metadata-Version: 2.1\\nName: {name}\\nVersion: {version}\\n" + "".join(f"Requires-Dist: {r}\\n" for r in requires)
    files[f"{info}/WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"
    files[f"{info}/RECORD"] = "".join(f"{path},,\\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(f"{folder}/{file}", "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return file

def build_editable(folder, config_settings=None, metadata_directory=None):
    requires = open("needs").read().split() if os.path.exists("needs") else []
    return wheel(folder, "shop", {"shop.pth": os.path.abspath("src")}, requires)

if __name__ == "__main__":
    os.mkdir("wheels")
    for name in ["kept", "old", "fresh", "runner"]:
        wheel("wheels", name, {f"{name}.py": f"NAME = {name!r}"})
    if "--upgrade" in sys.argv:
        wheel("wheels", "kept", {"kept.py": "NAME = 'upgraded'"}, version="2.0")
    wheel("wheels", "middle", {}, ["old"])
    wheel("wheels", "top", {}, ["middle"])
`;

export const pyproject = (body) => `[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]

[project]
name = "shop"
version = "1.0"
requires-python = ">=3.9"
${body}
`;
