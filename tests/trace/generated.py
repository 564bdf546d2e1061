"""Random expressions. Most are well typed; a few take an argument of any kind, to reach conversions and errors."""

import random
import re

_LEAVES = {
    "S": [
        '"a"',
        '"b"',
        '""',
        '"1"',
        '"true"',
        '"Ab c"',
        '"a,b"',
        '"10"',
        '"é👍🏽ß"',
        '" x\\n"',
        '"a/b.c"',
        "tostring(null)",
    ],
    "N": ["0", "1", "2", "3", "-1", "10", "0.5", "1.10", "-2.25", "0.1", "1000000"],
    "B": ["true", "false"],
    "L": ["[]", '["b", "a"]', "[2, 10, 2]", 'toset(["b", "a"])', "tolist([])", '[1, "a", null]', "[{a = 1}, {a = 2}]"],
    "M": ["{}", "{a = 1}", '{b = "x", a = true}', 'tomap({a = "y"})', "{a = null}", "{a = [1], b = []}"],
}
_FORMS = {
    "S": """"x${@S}${@N}" ; "%{ if @B }${@A}%{ else } ${~ @S}%{ endif }" ; "%{ for k, v in @L }${k}=${v} %{ endfor }" ;
        upper(@S) ; lower(@S) ; title(@S) ; trimspace(@S) ; trim(@S, @S) ; strrev(@S) ; substr(@S, @N, @N) ;
        join(@S, @L) ; replace(@S, @S, @S) ; replace(@S, "/[a-c]*/", "<$0>") ; format("%v|%5s", @A, @S) ;
        format("%03d %.1f", @N, @N) ; jsonencode(@A) ; yamlencode(@A) ; tostring(@A) ; basename(@S) ; dirname(@S) ;
        urlencode(@S) ; base64encode(@S) ; md5(@S) ; coalesce(@S, @S) ; regex("[a-z]+", @S) ; chomp(@S)""",
    "N": """@N + @N ; @N - @N ; @N * @N ; @N / @N ; @N % @N ; -(@N) ; (@N) ; length(@L) ; length(@S) ; length(@M) ;
        max(@N, @N) ; min((@L)...) ; abs(@N) ; ceil(@N) ; floor(@N) ; sum(@L) ; tonumber(@S) ; index(@L, @A) ;
        pow(@N, @N) ; log(@N, @N)""",
    "B": """@B && @B ; @B || @B ; !@B ; @N < @N ; @N >= @N ; @A == @A ; @L == @L ; @M != @M ; can(@A) ;
        contains(@L, @A) ; startswith(@S, @S) ; alltrue([@B, @B]) ; anytrue(@L) ; tobool(@S)""",
    "L": """[@A] ; [@S, @S] ; [@A, @A] ; [@L, @L] ; [@M, @M] ; tolist(@L) ; toset(@L) ; concat(@L, @L) ;
        flatten([@L, @A]) ; distinct(@L) ; compact(@L) ; sort(@L) ; reverse(@L) ; slice(@L, 0, 1) ; keys(@M) ;
        values(@M) ; split(@S, @S) ;
        range(@N) ; chunklist(@L, 2) ; setunion(@L, @L) ; setsubtract(@L, @L) ; setintersection(@L, @L) ;
        setproduct(@L, @L) ; coalescelist(@L, @L) ; formatlist("%s%v", @L, @A) ; (@A)[*] ; (@L)[*].a ;
        [for k, v in @L : [k, v]] ; [for v in @M : v if v != @A] ; matchkeys(@L, @L, @L)""",
    "M": """{a = @A} ; {a = @A, b = @A} ; {(@S) = @A} ; tomap(@M) ; merge(@M, @M) ; merge(@M, null) ; zipmap(@L, @L) ;
        {for k, v in @L : k => v} ; {for v in @L : v => v...} ; transpose({a = @L})""",
}
_OF_ANY_KIND = """@B ? @T : @T ; (@B ? @T : @A) ; (@B ? @T : null) ; try(@T, @T) ; coalesce(@T, @T) ;
    lookup(@M, "a", @T) ; [@T, @A][0] ; one([@T]) ; element([@T, @T], @N) ;
    jsondecode(jsonencode(@T)) ; (@M).a ; (@L)[0]"""


def expressions(seed, count):
    generator = random.Random(seed)
    return [_expression(generator, "A", generator.randint(1, 3)) for _ in range(count)]


def _expression(generator, kind, depth):
    if kind == "A" or generator.random() < 0.04:
        kind = generator.choice("SNBLLM")
    if depth == 0:
        return generator.choice(_LEAVES[kind])
    forms = _FORMS[kind] if generator.random() < 0.7 else _OF_ANY_KIND.replace("@T", f"@{kind}")
    form = generator.choice(forms.split(" ;")).strip()
    return re.sub("@([A-Z])", lambda hole: _expression(generator, hole[1], generator.randrange(depth)), form)
