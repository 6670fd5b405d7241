"""The `ngram-explorer` command. Flags other than --classroom are passed on to `streamlit run`."""

import sys

from streamlit import net_util
from streamlit.web import cli

from ngram_explorer.paths import APP


def streamlit_arguments(flags: list[str]) -> list[str]:
    serving = []
    if "--classroom" in flags:
        # Streamlit then prints this machine's own address as the URL, and asks no outside service for one.
        serving = ["--server.address=0.0.0.0", f"--browser.serverAddress={net_util.get_internal_ip()}"]
    return ["run", str(APP), *serving, *(flag for flag in flags if flag != "--classroom")]


def main() -> None:
    if "--classroom" in sys.argv:
        print("Give the class the URL below. Anyone on this network can open it.", flush=True)
    cli.main(streamlit_arguments(sys.argv[1:]), prog_name="ngram-explorer")


if __name__ == "__main__":
    main()
