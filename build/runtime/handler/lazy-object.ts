/** An object whose properties are made when one is first asked for. From then on it is as any other. */
export const lazyObject = <T extends object>(make: () => T): T => new Proxy({} as T, new FillOnUse(make));

class FillOnUse<T extends object> implements ProxyHandler<T> {
  #make: (() => T) | undefined;

  constructor(make: () => T) {
    this.#make = make;
  }

  #filled(target: T): T {
    if (this.#make) Object.defineProperties(target, Object.getOwnPropertyDescriptors(this.#make()));
    this.#make = undefined;
    return target;
  }

  get(target: T, key: PropertyKey) {
    return Reflect.get(this.#filled(target), key);
  }

  has(target: T, key: PropertyKey) {
    return Reflect.has(this.#filled(target), key);
  }

  ownKeys(target: T) {
    return Reflect.ownKeys(this.#filled(target));
  }

  // An assignment asks for this first.
  getOwnPropertyDescriptor(target: T, key: PropertyKey) {
    return Reflect.getOwnPropertyDescriptor(this.#filled(target), key);
  }

  defineProperty(target: T, key: PropertyKey, descriptor: PropertyDescriptor) {
    return Reflect.defineProperty(this.#filled(target), key, descriptor);
  }

  preventExtensions(target: T) {
    return Reflect.preventExtensions(this.#filled(target));
  }
}
