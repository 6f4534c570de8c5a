export { checkKeys } from '../../../base/checks';
export * from '../../../inference/shared/choices';
