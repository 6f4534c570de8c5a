export * from '../../../inference/shared/marginals';
