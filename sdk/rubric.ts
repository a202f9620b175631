/** What the checker looks for in one kind of work. A criterion picks one by name. */
export interface Rubric {
  name: string;
  /** Each is a way in which work of this kind is often wrong, put as a question. */
  questions: string[];
  /** What the checker must have done before it may pass such work. It completes "Before you pass this work, ". */
  beforePass?: string;
}
