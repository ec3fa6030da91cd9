"""Tokens minted by an independent library."""
import pathlib
import subprocess
import tempfile
import time
import unittest

from support import Bots, Server, tactus

# Debian's Python, which has python3-jwt.
MINT = "import ast, jwt, sys; print(jwt.encode(ast.literal_eval(sys.argv[1]), sys.argv[2], sys.argv[3]))"


class PyJwt(unittest.TestCase):
    def test_its_tokens_join_unless_they_have_another_algorithm_or_no_expiry(self):
        key = tactus("keygen").stdout.strip()
        claims = {"sub": "Zoë", "room": "final", "aud": ["eu-1", "eu-2"], "exp": time.time() + 600,
                  "player": {"team": 1}}

        def mint(claims, algorithm="HS256"):
            return subprocess.check_output(["/usr/bin/python3", "-c", MINT, ascii(claims), key, algorithm], text=True)

        with tempfile.TemporaryDirectory() as folder:
            file = pathlib.Path(folder, "key")
            file.write_text(key)
            with Server("--key-file", file, "--audience", "eu-2") as server:
                with Bots(server, "--token", mint(claims), "--seconds", "1") as bots:
                    self.assertEqual(bots.report()["connected"], 1)
                with Bots(server, "--token", mint({"sub": "ada", "aud": "eu-2"}), "--seconds", "1") as bots:
                    self.assertEqual(bots.report()["failures"], {"bad_token": 1})
                other = tactus("bots", "--server", server.address, "--token", mint(claims, "HS512"))
                self.assertIn("HS256", other.stderr)
                self.assertNotEqual(other.returncode, 0)
