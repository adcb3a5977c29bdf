#!/bin/sh
# conda.sh CONDA FOLDER: fetches the toolbox from conda-forge. FOLDER/bin appears last, and whole.
set -eu
conda=$1 folder=$2 here=$(dirname "$0")
exec 9<"$folder"
flock 9
[ ! -d "$folder/bin" ] || exit 0
rm -rf "$folder/env" "$folder/bin.part"
"$conda" create -qy -p "$folder/env" --override-channels -c conda-forge python=3.13 pip pandas matplotlib-base openpyxl \
  xlrd python-docx pypdf pdfminer.six reportlab olefile charset-normalizer font-ttf-noto-cjk
"$folder/env/bin/python3" "$here/default_font.py" "$folder/env/fonts/NotoSansCJKsc-VF.ttf"
rm "$folder"/env/fonts/Noto*
mkdir "$folder/bin.part"
for name in python python3 pip pip3; do ln -s "$folder/env/bin/$name" "$folder/bin.part/"; done
mv "$folder/bin.part" "$folder/bin"
