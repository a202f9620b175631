#!/usr/bin/env bash
# Makes in the folder ROOT what the Windows archive is tried on: Wine 10 from Debian 13 (Bun does not start on Debian 12's
# Wine 8), a git.exe compiled from Debian's source, and conda-forge's build of MSYS2's sh. The system's packages stay as
# they are. Needs Debian, whose own mirror it uses, micromamba, make, gcc-mingw-w64-x86-64-win32 and libz-mingw-w64-dev.
set -euo pipefail
root=$(realpath -m "${1:?Usage: wine-root.sh ROOT}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$root" "$work"/{parts,state/lists/partial,cache/archives/partial}
cd "$work"
touch status

# shellcheck disable=SC2016 # apt fills this in
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
for type in deb deb-src; do
  echo "$type [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror:?Run apt-get update first} trixie main"
done >list
trixie() {
  apt-get -qq -o "Dir::Etc::sourcelist=$work/list" -o "Dir::Etc::sourceparts=$work/parts" -o "Dir::State=$work/state" \
    -o "Dir::State::status=$work/status" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)" "$@"
}
trixie update

trixie install -y --download-only --no-install-recommends base-files coreutils dash libc-bin wine wine64
for deb in cache/archives/base-files_*.deb cache/archives/*.deb; do
  dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C "$root"
done
echo "user:x:$(id -u):$(id -g)::/tmp:/bin/sh" >"$root/etc/passwd"
# libwine's install script would supply this. Without it wineboot hangs.
cp "$root/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$root/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/"

# As in Git for Windows, git's folder goes on PATH and sh's does not.
git=$root/opt/git
CONDA_OVERRIDE_WIN=10 micromamba create -y -q -p "$work/msys" --platform win-64 -c conda-forge m2-bash
mkdir -p "$git"/{mingw64/bin,tmp}
cp -r msys/Library/usr "$git/"

cross=x86_64-w64-mingw32
trixie source --download-only git
tar -xf git_*.orig.tar.xz --strip-components=1 --one-top-level=git
make -s -C git -j"$(nproc)" git.exe uname_S=MINGW uname_R=3 MSYSTEM=MINGW64 CFLAGS='-O0 -w' \
  CC=$cross-gcc AR=$cross-ar RC="$cross-windres -O coff" \
  NO_OPENSSL=1 NO_CURL=1 NO_EXPAT=1 NO_GETTEXT=1 NO_ICONV=1 USE_LIBPCRE=
cp git/git.exe /usr/$cross/lib/zlib1.dll "$($cross-gcc -print-file-name=libssp-0.dll)" "$git/mingw64/bin/"
echo "Now run: WINE_ROOT=$root npm run test:release -- windows-x64"
