"""The `ngram-explorer` command. Unless it is to add a transformer, flags but --classroom go to `streamlit run`."""

import sys

from ngram_explorer import network, streamlit_patches
from ngram_explorer.paths import APP
from ngram_explorer.storage import adding_transformer


def streamlit_arguments(flags: list[str]) -> list[str]:
    serving = []
    if "--classroom" in flags:
        # Streamlit prints the address that it is given as the URL, and asks no outside service for one.
        host = next((address.ip for address in network.addresses()), "localhost")
        serving = ["--server.address=0.0.0.0", f"--browser.serverAddress={host}"]
    return ["run", str(APP), *serving, *(flag for flag in flags if flag != "--classroom")]


def classroom_notice(addresses: list[network.Address]) -> str:
    if not addresses:
        return (
            "This computer is not on a network, so the URL below works only here. "
            "Join the class's network and start again."
        )
    first, *others = addresses
    lines = ["Give the class the URL below. Anyone on this network can open it."]
    if first.is_bridge:
        lines = [
            f"This computer seems to be on virtual networks only, such as {first.interface}, so the class may not "
            "reach the URL below. Join the class's network and start again."
        ]
    if others:
        lines.append(f"If it does not open, put one of these in place of {first.ip} ({first.interface}):")
        lines += [f"  {address.ip} ({address.interface})" for address in others]
    return "\n".join(lines)


def main() -> None:
    if sys.argv[1:2] == ["transformer"]:
        adding_transformer.main(sys.argv[2:])
        return
    if "--classroom" in sys.argv:
        print(classroom_notice(network.addresses()), flush=True)
    streamlit_patches.run_command(streamlit_arguments(sys.argv[1:]), "ngram-explorer")


if __name__ == "__main__":
    main()
