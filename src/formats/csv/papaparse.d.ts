// The browser build, unlike the main one, does not ask for Node's streams.
declare module 'papaparse/papaparse.min.js' {
  import Papa from 'papaparse';
  export default Papa;
}
