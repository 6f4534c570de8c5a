export * from '../../../text/spellings';
