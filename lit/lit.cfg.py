import os
import sysconfig

import lit.formats

config.name = "stencil-opt"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".exa1"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.test_source_root, "..", "build", "lit")
config.environment["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
config.environment["STENCIL_OPT_CACHE"] = os.path.join(config.test_exec_root, "cache")
config.substitutions += [(path, f"'{path}'") for path in ("%s", "%S", "%t")]
