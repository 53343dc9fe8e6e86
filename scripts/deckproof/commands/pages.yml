# Publishes build/student/, and nothing else, to GitHub Pages at each push to the default branch.
#
# Once, in the repository's settings:
# 1. Under Pages, choose GitHub Actions as the source.
# 2. Under Secrets and variables > Actions, add the variable DECKPROOF: what pip installs deckproof
#    from, such as git+https://HOST/OWNER/deckproof@COMMIT or the path of a wheel in this repository.
#
# Keep the repository private: its topics hold your notes, your answers and the weeks to come.
name: Publish to students

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages-${{ github.ref }}

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "PYTHON_VERSION"
      - name: Install
        env:
          DECKPROOF: ${{ vars.DECKPROOF }}
        run: pip install "${DECKPROOF:?Set this variable, as the top of the workflow says}" -r requirements.txt
      - name: Build, with handouts
        run: deckproof pdf
      - name: Verify
        run: |
          deckproof verify
          if git status --porcelain data/results | grep .; then
            echo "These results are not the committed ones. Build, and commit data/results/."
            exit 1
          fi
      - uses: actions/upload-pages-artifact@v4
        with:
          path: build/student

  publish:
    if: github.ref_name == github.event.repository.default_branch
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
