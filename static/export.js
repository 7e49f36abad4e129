export function offerExport() {}
