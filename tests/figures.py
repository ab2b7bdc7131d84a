"""Notes with figures."""

DIAGNOSE = """
## This is the signal in a ReLU network. How do its weights compare with He's?
<!-- id: diagnose -->
```quiz
vary scale: 0.25, 0.5, 0.7
figure: signal(times=scale, act=relu, width=32, depth=10)
```
- [x] They are smaller
- [ ] They are the same size
- [ ] They are larger
"""

PACKS = """
## A machine should fill 500 g. Nine packs weigh @{x}.
<!-- id: packs; kind: parts -->
```quiz
let x: [501, 499, 503, 502, 505, 498, 502, 501, 512]
figure: box(x)
```

### What is their median?
```quiz
number middle: median(x)
```

### How tall is the tallest bar?
```quiz
figure: bars([3, 7, 2])
number: 7
```

### Is there an outlier?
- [x] Yes
- [ ] No
"""

STEPS = """
## How tall are both bars together?
<!-- id: both; kind: steps -->
```quiz
figure: bars([3, 4])
number: 7
```

### How tall is the first?
```quiz
number first: 3
```

### And this line's end?
```quiz
figure: line([0, first])
number: 3
```
"""

LESSON = """
# Growth
<!-- id: growth -->
Before the figure.

```quiz
let factor: 2
figure: powers(factor=factor)
```

After the figure.

## Question?
<!-- id: q -->
> Answer
"""
