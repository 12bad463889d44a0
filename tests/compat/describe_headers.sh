#!/usr/bin/env bash
# describe_headers.sh FOLDER
# Prints what the CLBlast headers in FOLDER declare, as a compiler sees it: the type of each
# function, the value of each enumerator, the default arguments, and a digest of converted halves.
set -euo pipefail
flags=(-I"$1" -DCL_TARGET_OPENCL_VERSION=120)

# The header's own text on one line, without comments.
text() {
  c++ -E -x c++ "${flags[@]}" - <<<"#include <$1>" |
    awk -v own="$1\"" '/^# [0-9]/ { is_own = index($0, own); next } is_own' | tr -s '\n ' ' '
}
c=$(text clblast_c.h)
cxx=$(text clblast.h | tr ';' '\n')

{
  cat <<'END'
#include <clblast.h>
#include <clblast_c.h>
#include <clblast_half.h>
#include <cmath>
#include <cstdio>
#include <typeinfo>
using namespace clblast;
struct First;
struct Second;
#define TYPE(...) std::printf("%s %s\n", #__VA_ARGS__, typeid(decltype(__VA_ARGS__)).name());
#define VALUE(name) TYPE(name) std::printf("%s = %d\n", #name, static_cast<int>(name));
int main() {
  unsigned long digest = 0;
  for (unsigned bits = 0; bits < 65536; ++bits) {
    const float value = HalfToFloat(static_cast<half>(bits));
    for (const float factor : {1.0F, 0.9999F, 1.0007F, 0.3F, 2.0F}) {
      digest = 31 * digest + (std::isnan(value) ? 1 : FloatToHalf(factor * value));
    }
  }
  std::printf("halves %lu\n", digest);
END
  grep -oP 'CLBlast\w+(?= ?\()' <<<"$c" | sed 's/.*/TYPE(&)/'
  grep -oP 'CLBlast\w+(?= ?=)' <<<"$c" | sed 's/.*/VALUE(&)/'
  sed -nE 's/.*<typename \w+> StatusCode (\w+)\(.*/TYPE(\1<First*>)/p; t
           s/.*, typename \w+> StatusCode (\w+)\(.*/TYPE(\1<First*, Second*>)/p; t
           s/.*StatusCode (\w+)\(.*/TYPE(\1)/p' <<<"$cxx"
  sed -nE 's/.*enum class (\w+) \{(.*)\}/\1 \2/p' <<<"$cxx" | while read -r name members; do
    grep -oP 'k\w+(?= ?=)' <<<"$members" | sed "s/.*/VALUE($name::&)/"
  done
  echo "}"
} >described.cpp
c++ "${flags[@]}" described.cpp -o described
{
  ./described
  sed -nE 's/.*StatusCode (\w+)\([^=]* (event = .*)/\1 \2/p' <<<"$cxx"
} | sort
