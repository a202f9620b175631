import type { ArithmeticExpression } from "unbash";

/** The shell's variables, as arithmetic uses them. NaN stands for a number that is not known. */
export interface Numbers {
  read(operand: ArithmeticExpression): number;
  write(name: string, value: number): void;
}

const OPERATORS: Record<string, (a: number, b: number) => number | boolean> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => Math.trunc(a / b),
  "%": (a, b) => a % b,
  "**": (a, b) => a ** b,
  "|": (a, b) => a | b,
  "&": (a, b) => a & b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a << b,
  ">>": (a, b) => a >> b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "&&": (a, b) => a !== 0 && b !== 0,
  "||": (a, b) => a !== 0 || b !== 0,
  ",": (_, b) => b,
};

export function operate(operator: string, a: number, b: number): number {
  const result = Number.isNaN(a + b) ? Number.NaN : Number(OPERATORS[operator]?.(a, b));
  return Number.isSafeInteger(result) ? result : Number.NaN;
}

export function calculate(node: ArithmeticExpression | undefined, numbers: Numbers): number {
  const of = (part: ArithmeticExpression): number => calculate(part, numbers);
  const store = (target: ArithmeticExpression, value: number): number => {
    if (target.type === "ArithmeticWord") numbers.write(target.value, value);
    return value;
  };
  if (!node) return 0;
  switch (node.type) {
    case "ArithmeticGroup":
      return of(node.expression);
    case "ArithmeticTernary": {
      const test = of(node.test);
      return Number.isNaN(test) ? test : of(test ? node.consequent : node.alternate);
    }
    case "ArithmeticUnary": {
      const [value, { operator }] = [of(node.operand), node];
      if (operator === "!") return operate("==", value, 0);
      if (operator.length === 1) return operate(operator, 0, value);
      const stepped = store(node.operand, value + (operator === "++" ? 1 : -1));
      return node.prefix ? stepped : value;
    }
    case "ArithmeticBinary": {
      const { operator, left, right } = node;
      if (operator === "=") return store(left, of(right));
      const first = of(left);
      if (operator === "&&" && first === 0) return 0;
      if (operator === "||" && first) return 1;
      if (operator in OPERATORS) return operate(operator, first, of(right));
      return store(left, operate(operator.slice(0, -1), first, of(right)));
    }
    default:
      return numbers.read(node);
  }
}
