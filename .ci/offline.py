"""The installed lexdim scores a text and draws a page, and never reaches for the network."""

import sys
from pathlib import Path


def refuse_network(event, details):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError(f"{event} {details}")


def main():
    sys.addaudithook(refuse_network)
    import lexdim
    from lexdim.reports import save_page

    assert "site-packages" in lexdim.__file__
    assert lexdim.score("She was in a black mood.")["nonliteral"][0] > 0.3
    save_page(lexdim.explain("flashy"), "page.html")
    assert "predicativity" in Path("page.html").read_text(encoding="utf-8")
    print("The installed lexdim works offline.")


main()
